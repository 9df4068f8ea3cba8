// Reading and writing a draft's children on a script's behalf. These raise Lua errors.
#pragma once

#include "project/lua/draft.hpp"

namespace save::lua {

/// As Draft::find(), but a repeated name is an error.
std::optional<std::size_t> find_member(lua_State* state, Draft& object, std::string_view name);

/// `draft[key] = value`, for two places on the stack.
void set_child(lua_State* state, Draft& draft, int key, int value);

}  // namespace save::lua
