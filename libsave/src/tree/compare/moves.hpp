// Among the list items that only one side has, finds those that only moved.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tree/compare/fingerprint.hpp"
#include "tree/compare/identity.hpp"
#include "tree/compare/pairing.hpp"
#include "tree/compare/position.hpp"

namespace save {

struct UnpairedItem {
  Value value() const { return steps.back().value; }

  std::vector<PathStep> steps;
  std::size_t list;    ///< Numbers the pair of lists that it lies in.
  std::size_t change;  ///< The index of its removal or addition.
};

/// Pairs added items with removed ones. An item counts as moved if it is an equal object or list,
/// equal text in another list, an object with the same key and mostly the same members, or a very
/// similar object in the same unkeyed list.
Pairing find_moves(std::span<const UnpairedItem> removed, std::span<const UnpairedItem> added,
                   Fingerprints& fingerprints, Identities& identities);

}  // namespace save
