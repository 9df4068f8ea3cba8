// Turns edits into splices of JSON text, laying new members and items out like their neighbours.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "tree/value/splice.hpp"
#include "tree/value/view.hpp"

namespace save {

/// Where a child starts, counting its name.
std::size_t start_of(Value child);
std::string_view space_before(Value child);
/// What stands between a member's name and its value.
std::string_view colon_of(Value member);

/// Writes the name of a new or renamed member. If it returns an empty name, no colon is written
/// either.
using NameSpeller = std::function<std::string(const Edit&)>;

/// The edits must all be of one tree. The result is in order.
std::vector<Splice> json_splices(std::span<const Edit> edits, const NameSpeller& spell_name = {});

}  // namespace save
