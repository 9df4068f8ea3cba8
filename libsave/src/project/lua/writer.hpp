// Writes what a script has made as JSON, copying from the save all that it left alone.
#pragma once

#include <vector>

#include "project/lua/c_interface.hpp"
#include "tree/value/splice.hpp"
#include "tree/value/tree.hpp"

namespace save::lua {

/// The splices that turn the JSON of `old` into that of the value at `index`. With no `old`, one
/// splice that holds it all. With one, it also fills in the bridge's trace. Raises a Lua error for
/// what JSON cannot hold.
std::vector<Splice> write_value(lua_State* state, int index, Value old);

}  // namespace save::lua
