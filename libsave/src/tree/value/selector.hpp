// Naming a value by its position, and a list's item by the values of its members.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tree/value/path.hpp"
#include "tree/value/tree.hpp"

namespace save {

class NestedJson;

/// The names and indexes that lead from the root of its tree to `value`.
Path path_to(Value value);

/// The single value that `name` gives in `item`: its member, or else one further in, as `pos.x` or
/// `pos[0]`. With `nested`, the name also leads into strings that hold JSON.
Value key_in(Value item, std::string_view name, NestedJson* nested = nullptr);

bool is_selected_by(const PathSegment& selector, Value item, NestedJson* nested = nullptr);
/// `item` must have each of `names`.
PathSegment selector_for(Value item, std::span<const std::string> names,
                         NestedJson* nested = nullptr);

}  // namespace save
