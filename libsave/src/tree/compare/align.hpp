// Pairs the items of two lists that have no key, so that one insertion is one change.
#pragma once

#include <functional>
#include <span>

#include "tree/compare/fingerprint.hpp"
#include "tree/compare/subsequence.hpp"
#include "tree/value/tree.hpp"

namespace save {

/// What the diff knows about two lists, beyond their values.
struct AlignmentHints {
  /// Items count as equal if these are.
  std::vector<std::uint64_t> hashes_a;
  std::vector<std::uint64_t> hashes_b;
  /// The same for two states of one thing, and 0 where that is unknown. May be unset.
  std::function<std::uint64_t(Value)> identity_of{};
  /// Whether items are likely to keep their places. May be unset.
  std::function<bool()> has_empty_slots{};
};

/// Equal items are paired first, in order. Between them, each item goes with the one that has its
/// identity, or else with the most alike.
Alignment align(std::span<const Value> a, std::span<const Value> b, Fingerprints& fingerprints,
                const AlignmentHints& hints);
Pairing align(std::span<const Value> a, std::span<const Value> b, Fingerprints& fingerprints);
/// The same for two lists of numbers, given as their fingerprints.
Alignment align_numbers(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b);

}  // namespace save
