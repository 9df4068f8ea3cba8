// Pairs the members of two objects by name.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "tree/compare/pairing.hpp"
#include "tree/value/tree.hpp"

namespace save {

/// The convention whose serializer reads this member only at the start of its object, or null.
const Convention* needs_first_place(Value member);

/// What a quick look at an object's names cannot rule out.
struct NameScreening {
  bool may_repeat = true;
  bool may_need_first_place = true;
};
NameScreening screen_names(Value object);

/// The n-th member with a given name is paired with the n-th with that name on the other side.
Pairing pair_members(std::span<const Value> a, std::span<const Value> b);

/// For each member whose name is repeated, which occurrence it is.
std::vector<std::optional<std::size_t>> occurrences(std::span<const Value> members);

/// The indexes in `b` of the members that must come first in their object, and have moved to or
/// from that position.
std::vector<std::size_t> displaced_metadata(std::span<const Value> a, std::span<const Value> b,
                                            const Pairing& pairing);

/// For the members of two elements: the indexes in `b` of two child elements that came in the
/// other order in `a`, if there are any.
std::optional<std::pair<std::size_t, std::size_t>> swapped_elements(std::span<const Value> a,
                                                                    std::span<const Value> b,
                                                                    const Pairing& pairing);

}  // namespace save
