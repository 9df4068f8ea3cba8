// Finds strings that are meant to hold JSON but do not parse.
#pragma once

#include <optional>

#include "save/result.hpp"
#include "tree/value/tree.hpp"

namespace save {

/// Returns the parse error for a string that starts like a JSON object, with a name and a colon.
/// Returns nothing if it parses in any dialect, or is ordinary text such as "{hero}". The error's
/// position is relative to the string's own text.
std::optional<Error> damage_inside(Value value);

}  // namespace save
