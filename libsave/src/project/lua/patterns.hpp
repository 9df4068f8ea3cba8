// Keeps Lua's pattern matching within the time limit.
//
// Lua runs no hook during a match, so nothing can stop one. A match that might be slow is therefore
// rehearsed first, by a matcher that takes the same steps and reads the clock. If that ends in
// time, Lua's own function runs, and gives the result or the error.
#pragma once

#include "project/lua/c_interface.hpp"

namespace save::lua {

/// Replaces find, match, gmatch and gsub in the string library on top of the stack.
void limit_patterns(lua_State* state);

}  // namespace save::lua
