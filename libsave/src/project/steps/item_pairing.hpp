// Which item of a list after a step is which item before it.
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

/// An item with a source is paired with it, so a copy shares its partner with the original. For the
/// others, unlike in a diff, a list that keeps its length is taken to be edited in place unless its
/// items show that they have shifted, since a step often rewrites every item, ids included.
/// `is_same_list` says that the first list is the source of the second, and `may_go` which of
/// its items the step may drop.
ItemPairing find_item_pairing(std::span<const Value> before, std::span<const Value> after,
                              bool is_same_list, const std::vector<bool>& may_go,
                              const Provenance& provenance, Fingerprints& fingerprints);

}  // namespace save
