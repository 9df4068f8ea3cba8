// Two ways to align runs of hashes that differ by thousands of edits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "tree/compare/pairing.hpp"

namespace save {

struct Anchors {
  /// Pairs of indexes that rise on both sides, at which the same run starts.
  std::vector<std::pair<std::size_t, std::size_t>> places{};
  std::size_t unique = 0;  ///< The runs that occur once on each side, in whatever order.
  std::size_t shared = 0;  ///< The runs that could have a partner.
};

/// The longest increasing subsequence among the runs of `length` items that occur once on each
/// side. Of runs longer than 1, only a sample is looked at.
Anchors find_anchors(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b,
                     std::size_t length);

/// The longest common subsequence, by the O(NP) algorithm. It is quick if the shorter side has few
/// items that the longer lacks. None if it takes more steps than `budget`, from which it subtracts
/// the steps taken.
std::optional<Pairing> lopsided_subsequence(std::span<const std::uint64_t> a,
                                            std::span<const std::uint64_t> b, std::size_t& budget);

}  // namespace save
