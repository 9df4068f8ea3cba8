// A long common subsequence of two runs of hashes, in time close to linear.
//
// Myers' algorithm finds the longest when there are few edits. Past its budget, items that occur
// once on each side become anchors, as in patience diff, and Myers runs between them.
#pragma once

#include <cstdint>
#include <span>

#include "tree/compare/pairing.hpp"

namespace save {

/// The paired indexes rise on both sides.
Pairing common_subsequence(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b);

}  // namespace save
