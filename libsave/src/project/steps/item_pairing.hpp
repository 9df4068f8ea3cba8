// Pairs the items of a list after a step with its items before the step.
#pragma once

#include <span>
#include <vector>

#include "project/steps/provenance.hpp"
#include "tree/compare/fingerprint.hpp"
#include "tree/compare/pairing.hpp"
#include "tree/value/tree.hpp"

namespace save {

struct ItemPairing {
  Pairing pairing;
  std::vector<Value> keys{};  ///< For each item before the step, if a member names the items.
};

/// An item with a known source is paired with that source, so a copy and its original have the same
/// partner. For other items, a list that keeps its length is assumed to be edited in place unless
/// its items have clearly shifted. A diff does not assume this, but a step often rewrites every
/// item, ids included.
///
/// `is_same_list` is true if the first list is the source of the second. `may_go[i]` is true if the
/// step may drop `before[i]`.
ItemPairing find_item_pairing(std::span<const Value> before, std::span<const Value> after,
                              bool is_same_list, const std::vector<bool>& may_go,
                              const Provenance& provenance, Fingerprints& fingerprints);

}  // namespace save
