// Lua's headers. lua.hpp is not used, since it asks for C linkage, which Lua's C++ build has only
// on some systems.
#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
