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

/// The n-th member of a name goes with the n-th of that name on the other side.
Pairing pair_members(std::span<const Value> a, std::span<const Value> b);

/// For each member whose name is repeated, which occurrence it is.
std::vector<std::optional<std::size_t>> occurrences(std::span<const Value> members);

/// Serializers heed `$id` and `$type` only at the start of an object. These are the indexes in `b`
/// of those that have left or entered that place.
std::vector<std::size_t> displaced_metadata(std::span<const Value> a, std::span<const Value> b,
                                            const Pairing& pairing);

/// For the members of two XML elements: the indexes in `b` of two child elements that came in the
/// other order in `a`, if there are any.
std::optional<std::pair<std::size_t, std::size_t>> swapped_elements(std::span<const Value> a,
                                                                    std::span<const Value> b,
                                                                    const Pairing& pairing);

}  // namespace save
