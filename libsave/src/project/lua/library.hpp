// The part of Lua's standard library that a step gets. Nothing in it reaches outside the sandbox,
// differs between two runs, or can run long without the limits seeing it.
#pragma once

#include <initializer_list>

#include "project/lua/c_interface.hpp"

namespace save::lua {

/// Userdata stand in for tables and numbers through these fields of their metatable.
inline constexpr const char* kTypeField = "__type";      ///< What type() gives.
inline constexpr const char* kNextField = "__next";      ///< next()
inline constexpr const char* kInsertField = "__insert";  ///< table.insert()
inline constexpr const char* kRemoveField = "__remove";  ///< table.remove()

void open_library(lua_State* state);

// For the files that make up the library.

/// Sets `functions` in the table on top of the stack. Each has the one that it replaces as upvalue.
void replace_functions(lua_State* state, std::initializer_list<luaL_Reg> functions);
/// Calls that upvalue with all the arguments, and returns the number of results.
int call_original(lua_State* state);
/// As call_original(), for a function in the first argument's metatable. -1 if there is none.
int call_field(lua_State* state, const char* field);

/// next, pairs and table.sort, which in Lua itself differ between runs.
void open_ordering(lua_State* state);

}  // namespace save::lua
