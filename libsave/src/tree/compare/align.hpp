// Pairs the items of two lists that have no key, so that one insertion is one change.
#pragma once

#include <span>

#include "tree/compare/fingerprint.hpp"
#include "tree/compare/pairing.hpp"
#include "tree/value/tree.hpp"

namespace save {

/// Equal items are paired first, in order. Between them, each item goes with the most alike.
Pairing align(std::span<const Value> a, std::span<const Value> b, Fingerprints& fingerprints);
/// The same for two lists of numbers, given as their fingerprints.
Pairing align_numbers(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b);

}  // namespace save
