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
  /// One hash for each item. Items count as equal if their hashes are equal.
  std::vector<std::uint64_t> hashes_a;
  std::vector<std::uint64_t> hashes_b;
  /// Returns a hash that stays the same when an item changes, or 0 if the item has no known
  /// identity. May be unset.
  std::function<std::uint64_t(Value)> identity_of{};
  /// Whether items are likely to keep their places. May be unset.
  std::function<bool()> has_empty_slots{};
};

/// Equal items are paired first, in order. Between them, each item is paired with the one that has
/// the same identity, or else with the most similar one.
Alignment align(std::span<const Value> a, std::span<const Value> b, Fingerprints& fingerprints,
                const AlignmentHints& hints);
Pairing align(std::span<const Value> a, std::span<const Value> b, Fingerprints& fingerprints);
/// The same for two lists of numbers, given as their fingerprints.
Alignment align_numbers(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b);

}  // namespace save
