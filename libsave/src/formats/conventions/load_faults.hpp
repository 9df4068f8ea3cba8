// Finds what a serializer's own reader would refuse or misread in a syntactically valid tree.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tree/value/tree.hpp"

namespace save {

struct LoadFault {
  std::string_view code;  ///< The finding's code.
  Value at;
  std::string message;
  /// The id or name at fault. It identifies the same fault after an edit has moved the value.
  std::string subject;
  /// If the fault is only a stale count, `stale` is that count and `count` is its correct value.
  Value stale{};
  std::size_t count = 0;
};

/// A quick test that returns false only if this text cannot have such a fault. The text may still
/// be escaped.
bool may_have_load_faults(std::string_view text);

/// Returns the faults in text order. It does not look inside strings.
std::vector<LoadFault> find_load_faults(const Tree& tree);

}  // namespace save
