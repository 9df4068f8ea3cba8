// Which item of a list after a step is which item before it.
#pragma once

#include <span>
#include <vector>

#include "core/tree.hpp"
#include "diff/fingerprint.hpp"
#include "diff/pairing.hpp"

namespace save {

struct Counterparts {
  Pairing pairing;
  std::vector<Value> keys{};  ///< For each item before the step, if a member names the items.
};

/// Unlike in a diff, a list that keeps its length is taken to be edited in place unless its items
/// show that they have shifted, since a step often rewrites every item, ids included.
Counterparts find_counterparts(std::span<const Value> before, std::span<const Value> after,
                               Fingerprints& fingerprints);

}  // namespace save
