// Which child on one side of a diff is which on the other.
#pragma once

#include <cstddef>
#include <limits>
#include <vector>

namespace save {

inline constexpr std::size_t kUnpaired = std::numeric_limits<std::size_t>::max();

/// For each child of the second side, the index of its partner on the first, or kUnpaired.
/// Partners are still compared in full, so a poor pairing makes a diff longer but never wrong.
using Pairing = std::vector<std::size_t>;

}  // namespace save
