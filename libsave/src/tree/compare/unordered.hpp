// Pairs values whose order says nothing about which is which.
#pragma once

#include <span>

#include "tree/compare/fingerprint.hpp"
#include "tree/compare/pairing.hpp"

namespace save {

/// Each of these gives partners to values of `b` that have none in `pairing`.

/// Pairs values that have the same fingerprint, in order.
void pair_equals(std::span<const Value> a, std::span<const Value> b, Fingerprints& fingerprints,
                 Pairing& pairing);
/// Pairs objects and lists whose likeness is at least `least`, the most similar first. It does
/// nothing if there are too many to try every pair.
void pair_similar(std::span<const Value> a, std::span<const Value> b, Fingerprints& fingerprints,
                  double least, Pairing& pairing);

}  // namespace save
