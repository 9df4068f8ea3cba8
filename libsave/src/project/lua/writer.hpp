// Writes what a script has made as JSON, copying from the save all that it left alone.
#pragma once

#include <vector>

#include "project/lua/c_interface.hpp"
#include "tree/value/splice.hpp"
#include "tree/value/tree.hpp"

namespace save::lua {

/// Returns the splices that turn the JSON of `old` into the JSON of the value at `index`, and fills
/// in the bridge's trace. If `old` is empty, it returns one splice with the whole text and records
/// no sources. Raises a Lua error for a value that JSON cannot hold.
std::vector<Splice> write_value(lua_State* state, int index, Value old);

}  // namespace save::lua
