// The global `json`, with functions for what JSON can express and a Lua table cannot.
#include <fmt/core.h>

#include "base/decimal.hpp"
#include "base/strings.hpp"
#include "project/lua/bridge.hpp"
#include "project/lua/containers.hpp"
#include "project/lua/library.hpp"
#include "project/lua/sandbox.hpp"
#include "project/lua/writer.hpp"
#include "tree/json/json_reader.hpp"

namespace save::lua {
namespace {

void append_value(lua_State* state, Draft& list, int value) {
  const int at = lua_absindex(state, value);
  lua_pushinteger(state, static_cast<lua_Integer>(list.entries.size()) + 1);
  set_child(state, list, lua_gettop(state), at);
  lua_pop(state, 1);
}

int json_array(lua_State* state) {
  lua_settop(state, 1);
  Draft& list = Bridge::of(state).push_new(true);
  if (!lua_isnil(state, 1) && Bridge::of(state).draft_at(1) == nullptr) {
    luaL_checktype(state, 1, LUA_TTABLE);
  }
  for (lua_Integer i = 1; !lua_isnil(state, 1) && lua_geti(state, 1, i) != LUA_TNIL; ++i) {
    append_value(state, list, -1);
    lua_pop(state, 1);
  }
  lua_settop(state, 2);
  return 1;
}

int json_object(lua_State* state) {
  const int count = lua_gettop(state);
  if (count % 2 != 0) {
    raise(state, R"(json.object takes a value after each name, as in json.object("x", 1, "y", 2))");
  }
  Draft& object = Bridge::of(state).push_new(false);
  for (int name = 1; name < count; name += 2) {
    set_child(state, object, name, name + 1);
  }
  return 1;
}

bool is_list_at(lua_State* state, int index) {
  const Draft* draft = Bridge::of(state).draft_at(index);
  return draft != nullptr ? draft->is_list
                          : lua_istable(state, index) && lua_rawlen(state, index) > 0;
}

int json_is_array(lua_State* state) {
  lua_pushboolean(state, is_list_at(state, 1) ? 1 : 0);
  return 1;
}

int json_items(lua_State* state) {
  lua_settop(state, 1);
  if (!is_list_at(state, 1)) {
    append_value(state, Bridge::of(state).push_new(true), 1);
  }
  return 1;
}

int json_rename(lua_State* state) {
  Draft* object = Bridge::of(state).draft_at(1);
  if (object == nullptr || object->is_list) {
    raise(state, "json.rename takes an object of the save, the old name and the new one");
  }
  const std::optional<std::size_t> old = find_member(state, *object, text_at(state, 2));
  const std::optional<std::size_t> taken = find_member(state, *object, text_at(state, 3));
  const bool exists = old && object->entries[*old].item;
  if (exists && old != taken) {
    if (taken) {
      Bridge::of(state).assign(object->entries[*taken].item, {});
    }
    object->rename(*old, Bridge::of(state).keep_name(text_at(state, 3)));
  }
  lua_pushboolean(state, exists ? 1 : 0);
  return 1;
}

int json_number(lua_State* state) {
  const Result<Tree> tree = read_json(std::string(text_at(state, 1)));
  if (!tree || !tree->root().is(Kind::Number)) {
    raise(state, "json.number takes the digits of a number as text");
  }
  Bridge::of(state).push_exact(tree->root().json());
  return 1;
}

int json_text(lua_State* state) {
  lua_settop(state, 1);
  if (lua_type(state, 1) != LUA_TSTRING) {
    const Item item = Bridge::of(state).take(1);
    if (item.json.empty()) {
      raise(state, "json.text takes a single value");
    }
    push_text(state, item.json);
  }
  return 1;
}

int json_float32(lua_State* state) {
  lua_pushnumber(state,
                 to_double(fmt::format("{}", static_cast<float>(luaL_checknumber(state, 1)))));
  return 1;
}

// Lua's own tonumber would round a long integer, and cannot read an exact number.
int to_number(lua_State* state) {
  const std::string_view text =
      lua_gettop(state) == 1 && lua_type(state, 1) == LUA_TSTRING ? text_at(state, 1) : "";
  if (!text.empty() && is_integer_text(text) && !parse_integer<lua_Integer>(text) &&
      read_json(std::string(text))) {
    Bridge::of(state).push_exact(text);
    return 1;
  }
  return lua_gettop(state) == 1 && Bridge::of(state).exact_at(1) != nullptr ? 1
                                                                            : call_original(state);
}

// A loop over an object as if it were a list would do nothing, and the step would still raise the
// version.
int start_ipairs(lua_State* state) {
  if (const Draft* draft = Bridge::of(state).draft_at(1); draft != nullptr && !draft->is_list) {
    raise(state,
          "ipairs got an object; use pairs, or json.items for an XML element that may repeat");
  }
  return call_original(state);
}

int json_decode(lua_State* state) {
  Result<Tree> tree = read_json(std::string(text_at(state, 1)));
  if (!tree) {
    raise(state, "json.decode: " + tree.error().message);
  }
  Item item{Bridge::of(state).keep_tree(std::move(*tree))};
  Bridge::of(state).push(item);
  return 1;
}

int json_encode(lua_State* state) {
  luaL_checkany(state, 1);
  const std::vector<Splice> text = write_value(state, 1, {});
  push_text(state, text.front().text);
  return 1;
}

}  // namespace

void open_json(lua_State* state) {
  lua_newtable(state);
  replace_functions(state, {{"array", json_array},
                            {"object", json_object},
                            {"is_array", json_is_array},
                            {"items", json_items},
                            {"rename", json_rename},
                            {"number", json_number},
                            {"text", json_text},
                            {"float32", json_float32},
                            {"decode", json_decode},
                            {"encode", json_encode}});
  Bridge::of(state).push_null();
  lua_setfield(state, -2, "null");
  lua_setglobal(state, "json");
  lua_pushglobaltable(state);
  replace_functions(state, {{"tonumber", to_number}, {"ipairs", start_ipairs}});
  lua_pop(state, 1);
}

}  // namespace save::lua
