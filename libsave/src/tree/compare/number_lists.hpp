// Compares two long lists of numbers by their text, so that neither has to be read into nodes.
#pragma once

#include <cstddef>
#include <vector>

#include "tree/compare/pairing.hpp"
#include "tree/value/tree.hpp"

namespace save {

/// Two lists without the items that both have, spelled alike and in corresponding places.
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

/// Both lists must be unread ones.
Result<DifferingNumbers> differing_numbers(Value a, Value b);

}  // namespace save
