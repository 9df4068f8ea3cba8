#include "project/lua/library.hpp"

#include <fmt/core.h>

#include "base/decimal.hpp"
#include "base/utf8.hpp"
#include "project/lua/patterns.hpp"
#include "project/lua/sandbox.hpp"

namespace save::lua {
namespace {

int protected_call(lua_State* state) {
  luaL_checkany(state, 1);
  const int status = lua_pcall(state, lua_gettop(state) - 1, LUA_MULTRET, 0);
  if (status < 0) {
    throw std::bad_alloc();
  }
  Sandbox::of(state).check();
  luaL_checkstack(state, 2, nullptr);
  lua_pushboolean(state, status == LUA_OK ? 1 : 0);
  lua_insert(state, 1);
  return lua_gettop(state);
}

// Lua would call the handler with the hooks off, so here it is called after the unwinding.
int handled_call(lua_State* state) {
  luaL_checktype(state, 2, LUA_TFUNCTION);
  lua_pushvalue(state, 2);
  lua_remove(state, 2);
  lua_pushcfunction(state, protected_call);
  lua_rotate(state, 1, 2);
  lua_call(state, lua_gettop(state) - 2, LUA_MULTRET);
  if (lua_toboolean(state, 2) == 0) {
    lua_pushvalue(state, 1);
    lua_insert(state, 3);
    lua_call(state, 1, 1);
  }
  return lua_gettop(state) - 1;
}

int type_of(lua_State* state) {
  luaL_checkany(state, 1);
  if (lua_type(state, 1) != LUA_TUSERDATA || luaL_getmetafield(state, 1, kTypeField) == LUA_TNIL) {
    lua_pushstring(state, luaL_typename(state, 1));
  }
  return 1;
}

// Replaces a table or function with its type name, because its address differs between runs.
void hide_address(lua_State* state, int index) {
  if (lua_istable(state, index) || lua_isfunction(state, index)) {
    if (luaL_getmetafield(state, index, "__tostring") != LUA_TNIL) {
      lua_pop(state, 1);
      return;
    }
    lua_pushstring(state, luaL_typename(state, index));
    lua_replace(state, index);
  }
}

int to_text(lua_State* state) {
  luaL_checkany(state, 1);
  hide_address(state, 1);
  // Lua's own tostring keeps only 14 digits of a float.
  if (lua_type(state, 1) == LUA_TNUMBER && lua_isinteger(state, 1) == 0) {
    const std::string digits = fmt::format("{}", lua_tonumber(state, 1));
    push_text(state, is_integer_text(digits) ? digits + ".0" : digits);
  } else {
    luaL_tolstring(state, 1, nullptr);
  }
  return 1;
}

int print_line(lua_State* state) {
  constexpr std::size_t kMostLines = 100;
  constexpr std::size_t kLongestValue = 500;
  std::vector<std::string>& printed = Sandbox::of(state).printed;
  std::string line;
  for (int i = 1; i <= lua_gettop(state) && printed.size() < kMostLines; ++i) {
    hide_address(state, i);
    luaL_tolstring(state, i, nullptr);
    line += (i == 1 ? "" : " ") + shortened(text_at(state, -1), kLongestValue);
    lua_pop(state, 1);
  }
  if (printed.size() < kMostLines) {
    printed.push_back(std::move(line));
  }
  return 0;
}

int set_metatable(lua_State* state) {
  for (const char* field : {"__gc", "__mode"}) {
    lua_pushstring(state, field);
    if (lua_istable(state, 2) && lua_rawget(state, 2) != LUA_TNIL) {
      raise(state,
            fmt::format("a step cannot use {}, which depends on the garbage collector", field));
    }
    lua_pop(state, 1);
  }
  return call_original(state);
}

int format_text(lua_State* state) {
  const std::string_view format = text_at(state, 1);
  for (std::size_t at = format.find('%'); at != std::string_view::npos;
       at = format.find('%', at + 1)) {
    at = format.find_first_not_of("-+ #.0123456789", at + 1);
    if (at == std::string_view::npos) {
      break;
    }
    if (format[at] == 'p') {
      raise(state, "a step cannot use %p, which differs between runs");
    }
  }
  for (int i = 2; i <= lua_gettop(state); ++i) {
    hide_address(state, i);
  }
  return call_original(state);
}

// Only the empty string needs this check. Repeating any other string runs into the memory limit.
int repeat_text(lua_State* state) {
  if (text_at(state, 1).empty() && (lua_isnoneornil(state, 3) || text_at(state, 3).empty())) {
    push_text(state, "");
    return 1;
  }
  return call_original(state);
}

// Lua runs no hook inside its table functions, so their work is charged before they run.
void spend_range(lua_State* state, lua_Integer first, lua_Integer last) {
  if (last > first) {
    Sandbox::of(state).spend(
        (static_cast<std::uint64_t>(last) - static_cast<std::uint64_t>(first)) / 2);
  }
}

int shift_items(lua_State* state, const char* field, bool has_position) {
  if (const int results = call_field(state, field); results >= 0) {
    return results;
  }
  if (has_position && lua_istable(state, 1)) {
    spend_range(state, luaL_optinteger(state, 2, LUA_MAXINTEGER), luaL_len(state, 1));
  }
  return call_original(state);
}

int insert_item(lua_State* state) {
  return shift_items(state, kInsertField, lua_gettop(state) == 3);
}

int remove_item(lua_State* state) {
  return shift_items(state, kRemoveField, lua_gettop(state) >= 2);
}

int move_items(lua_State* state) {
  spend_range(state, luaL_checkinteger(state, 2), luaL_checkinteger(state, 3));
  return call_original(state);
}

int join_items(lua_State* state) {
  spend_range(state, luaL_optinteger(state, 3, 1),
              lua_isnoneornil(state, 4) ? luaL_len(state, 1) : luaL_checkinteger(state, 4));
  return call_original(state);
}

// Leaves the library's table on the stack.
void open_without(lua_State* state, const char* name, lua_CFunction open,
                  std::initializer_list<const char*> left_out) {
  luaL_requiref(state, name, open, 1);
  for (const char* function : left_out) {
    lua_pushnil(state);
    lua_setfield(state, -2, function);
  }
}

}  // namespace

void replace_functions(lua_State* state, std::initializer_list<luaL_Reg> functions) {
  for (const luaL_Reg& function : functions) {
    lua_getfield(state, -1, function.name);
    lua_pushcclosure(state, function.func, 1);
    lua_setfield(state, -2, function.name);
  }
}

// The original runs in the caller's own frame, so that an error names the function as the script
// does.
int call_original(lua_State* state) {
  return lua_tocfunction(state, lua_upvalueindex(1))(state);
}

int call_field(lua_State* state, const char* field) {
  if (lua_type(state, 1) != LUA_TUSERDATA || luaL_getmetafield(state, 1, field) == LUA_TNIL) {
    return -1;
  }
  const lua_CFunction function = lua_tocfunction(state, -1);
  lua_pop(state, 1);
  return function(state);
}

void open_library(lua_State* state) {
  const int top = lua_gettop(state);
  open_without(state, LUA_GNAME, luaopen_base,
               {"collectgarbage", "dofile", "load", "loadfile", "warn"});
  replace_functions(state, {{"pcall", protected_call},
                            {"xpcall", handled_call},
                            {"type", type_of},
                            {"tostring", to_text},
                            {"print", print_line},
                            {"setmetatable", set_metatable}});
  open_without(state, LUA_STRLIBNAME, luaopen_string, {"dump"});
  replace_functions(state, {{"format", format_text}, {"rep", repeat_text}});
  limit_patterns(state);
  open_without(state, LUA_TABLIBNAME, luaopen_table, {});
  replace_functions(state, {{"insert", insert_item},
                            {"remove", remove_item},
                            {"move", move_items},
                            {"concat", join_items}});
  open_without(state, LUA_MATHLIBNAME, luaopen_math, {"random", "randomseed"});
  open_without(state, LUA_UTF8LIBNAME, luaopen_utf8, {});
  open_ordering(state);
  lua_settop(state, top);
}

}  // namespace save::lua
