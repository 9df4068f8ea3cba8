// Reading and writing a draft's children on a script's behalf. These raise Lua errors.
#pragma once

#include "project/lua/draft.hpp"

namespace save::lua {

/// As Draft::find(), but a repeated name is an error.
std::optional<std::size_t> find_member(lua_State* state, Draft& object, std::string_view name);

/// Performs `draft[key] = value`, where `key` and `value` are stack indexes.
void set_child(lua_State* state, Draft& draft, int key, int value);

}  // namespace save::lua
