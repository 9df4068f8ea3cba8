// A long common subsequence of two runs of hashes, in time close to linear.
//
// Myers' algorithm finds the longest when there are few edits. Past its budget, the algorithm of
// Wu, Manber, Myers and Miller still does if most edits are of one kind, as when a block is
// inserted. Otherwise items that occur once on each side become anchors, as in patience diff, or
// runs of items that do, and the search starts again between them.
#pragma once

#include <cstdint>
#include <span>

#include "tree/compare/pairing.hpp"

namespace save {

struct Alignment {
  Pairing pairing;  ///< The paired indexes rise on both sides.
  bool has_many_edits = false;
  /// In some stretch that grew or shrank, equal items were left without partners.
  bool gave_up = false;
};

Alignment common_subsequence(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b);

}  // namespace save
