// Which child on one side of a diff is which on the other.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <vector>

namespace save {

inline constexpr std::size_t kUnpaired = std::numeric_limits<std::size_t>::max();

/// For each child of the second side, the index of its partner on the first, or kUnpaired.
/// Partners are still compared in full, so a poor pairing makes a diff longer but never wrong.
using Pairing = std::vector<std::size_t>;

/// For each of the first side's `size` children, whether it has a partner.
inline std::vector<bool> paired_in_first(const Pairing& pairing, std::size_t size) {
  std::vector<bool> paired(size);
  for (const std::size_t i : pairing) {
    if (i != kUnpaired) {
      paired[i] = true;
    }
  }
  return paired;
}

/// Whether some partners come in another order on the first side.
inline bool is_reordered(Pairing pairing) {
  std::erase(pairing, kUnpaired);
  return !std::ranges::is_sorted(pairing);
}

}  // namespace save
