// What a serializer's own reader would refuse or misread in a tree that is sound in its syntax.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tree/value/tree.hpp"

namespace save {

struct LoadFault {
  std::string_view code;  ///< Of the finding.
  Value at;
  std::string message;
  /// The id or the name at fault, by which the same fault is known after an edit has moved it.
  std::string subject;
  /// If the fault is only a stale count: that count, and what it should be.
  Value stale{};
  std::size_t count = 0;
};

/// False only if a tree with this text has no such fault. The text may still be escaped.
bool may_have_load_faults(std::string_view text);

/// In the order of the text. It does not look inside strings.
std::vector<LoadFault> find_load_faults(const Tree& tree);

}  // namespace save
