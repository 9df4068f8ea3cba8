// Compares two long lists of numbers by their text, so that neither has to be read into nodes.
#pragma once

#include <cstddef>
#include <vector>

#include "tree/compare/pairing.hpp"
#include "tree/value/tree.hpp"

namespace save {

/// Two lists, without the items that have the same text at corresponding positions in both.
struct DifferingNumbers {
  struct Side {
    Tree items;                        ///< Its root is the list of them.
    std::vector<std::size_t> indexes;  ///< Where each stands in the whole list.
  };

  Side a;
  Side b;
  Pairing pairing;
  bool gave_up;  ///< As Alignment::gave_up.
};

/// Both lists must have Node::kUnread.
Result<DifferingNumbers> differing_numbers(Value a, Value b);

}  // namespace save
