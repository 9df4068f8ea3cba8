// Strings that are meant to hold JSON, and do not.
#pragma once

#include <optional>

#include "save/result.hpp"
#include "tree/value/tree.hpp"

namespace save {

/// Why a string that starts like a JSON object, with a name and a colon, does not parse. None if it
/// does, in any dialect, and for ordinary text such as "{hero}". The position is in its own text.
std::optional<Error> damage_inside(Value value);

}  // namespace save
