// Lua orders a table's keys by hashes whose seed differs in each run, and its sort chooses pivots
// from the clock. These replacements visit keys in sorted order, and sort stably.
#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <variant>

#include "project/lua/library.hpp"
#include "project/lua/sandbox.hpp"

namespace save::lua {
namespace {

// The std::string holds the digits of an exact number. The string_view points into the table's key.
using Key = std::variant<lua_Integer, lua_Number, std::string_view, bool, std::string>;

Key key_at(lua_State* state, int index) {
  switch (lua_type(state, index)) {
    case LUA_TNUMBER:
      return lua_isinteger(state, index) != 0 ? Key(lua_tointeger(state, index))
                                              : Key(lua_tonumber(state, index));
    case LUA_TSTRING: return text_at(state, index);
    case LUA_TBOOLEAN: return lua_toboolean(state, index) != 0;
    default: break;
  }
  const int at = lua_absindex(state, index);
  if (lua_type(state, at) != LUA_TUSERDATA ||
      luaL_getmetafield(state, at, kTypeField) == LUA_TNIL || text_at(state, -1) != "number") {
    raise(state,
          "a table whose keys are tables or functions has no order that is the same in each run");
  }
  std::string digits = luaL_tolstring(state, at, nullptr);
  lua_pop(state, 2);
  return digits;
}

int next_in_order(lua_State* state) {
  lua_settop(state, 2);
  if (const int results = call_field(state, kNextField); results >= 0) {
    return results;
  }
  luaL_checktype(state, 1, LUA_TTABLE);
  const std::optional<Key> after =
      lua_isnil(state, 2) ? std::nullopt : std::optional(key_at(state, 2));
  std::optional<Key> least;
  std::uint64_t count = 0;
  lua_pushnil(state);  // The least key so far.
  for (lua_pushnil(state); lua_next(state, 1) != 0; ++count) {
    lua_pop(state, 1);
    if (Key key = key_at(state, -1); (!after || key > *after) && (!least || key < *least)) {
      least = std::move(key);
      lua_copy(state, -1, 3);
    }
  }
  Sandbox::of(state).spend(count);
  lua_pushvalue(state, 3);
  lua_rawget(state, 1);
  return 2;
}

// Its upvalues are the table, a list of its keys, and how many of those are done.
int next_listed_key(lua_State* state) {
  lua_Integer done = lua_tointeger(state, lua_upvalueindex(3));
  while (lua_rawgeti(state, lua_upvalueindex(2), ++done) != LUA_TNIL) {
    lua_pushvalue(state, -1);
    if (lua_rawget(state, lua_upvalueindex(1)) != LUA_TNIL) {
      lua_pushinteger(state, done);
      lua_replace(state, lua_upvalueindex(3));
      return 2;
    }
    lua_pop(state, 2);
  }
  return 1;
}

int pairs_in_order(lua_State* state) {
  lua_settop(state, 1);
  if (luaL_getmetafield(state, 1, "__pairs") != LUA_TNIL) {
    lua_pushvalue(state, 1);
    lua_call(state, 1, 3);
    return 3;
  }
  luaL_checktype(state, 1, LUA_TTABLE);
  std::vector<std::pair<Key, lua_Integer>> keys;
  lua_newtable(state);
  for (lua_pushnil(state); lua_next(state, 1) != 0;) {
    lua_copy(state, -2, -1);
    keys.emplace_back(key_at(state, -1), static_cast<lua_Integer>(keys.size()) + 1);
    lua_rawseti(state, 2, keys.back().second);
  }
  Sandbox::of(state).spend(keys.size());
  std::ranges::sort(keys);
  lua_newtable(state);
  lua_Integer count = 0;
  for (const auto& key : keys) {
    lua_rawgeti(state, 2, key.second);
    lua_rawseti(state, 3, ++count);
  }
  lua_remove(state, 2);
  lua_pushinteger(state, 0);
  lua_pushcclosure(state, next_listed_key, 3);
  return 1;
}

int sort_stably(lua_State* state) {
  lua_settop(state, 2);
  const lua_Integer count = luaL_len(state, 1);
  Sandbox& sandbox = Sandbox::of(state);
  lua_newtable(state);
  // std::list::sort is safe even if the script's comparison is inconsistent.
  std::list<lua_Integer> order;
  for (lua_Integer i = 1; i <= count; ++i) {
    sandbox.spend(1);
    if (lua_geti(state, 1, i) == LUA_TNIL) {
      raise(state, fmt::format("item {} of the list to sort is nil", i));
    }
    lua_rawseti(state, 3, i);
    order.push_back(i);
  }
  order.sort([&](lua_Integer a, lua_Integer b) {
    sandbox.spend(1);
    lua_settop(state, 3);
    lua_pushvalue(state, 2);
    lua_rawgeti(state, 3, a);
    lua_rawgeti(state, 3, b);
    if (lua_isnil(state, 2)) {
      return lua_compare(state, -2, -1, LUA_OPLT) != 0;
    }
    lua_call(state, 2, 1);
    return lua_toboolean(state, -1) != 0;
  });
  lua_Integer place = 0;
  for (const lua_Integer from : order) {
    lua_rawgeti(state, 3, from);
    lua_seti(state, 1, ++place);
  }
  return 0;
}

}  // namespace

void open_ordering(lua_State* state) {
  lua_pushglobaltable(state);
  replace_functions(state, {{"next", next_in_order}, {"pairs", pairs_in_order}});
  lua_getfield(state, -1, LUA_TABLIBNAME);
  replace_functions(state, {{"sort", sort_stably}});
  lua_pop(state, 2);
}

}  // namespace save::lua
