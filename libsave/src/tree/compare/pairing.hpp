// The correspondence between the children on the two sides of a diff.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <numeric>
#include <vector>

namespace save {

inline constexpr std::size_t kUnpaired = std::numeric_limits<std::size_t>::max();

/// For each child of the second side, the index of its partner on the first, or kUnpaired.
/// Partners are still compared in full, so a poor pairing makes a diff longer but never wrong.
using Pairing = std::vector<std::size_t>;

/// Pairs each of `size` children with the one at the same index.
inline Pairing pairing_by_index(std::size_t size) {
  Pairing pairing(size);
  std::iota(pairing.begin(), pairing.end(), 0);
  return pairing;
}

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
