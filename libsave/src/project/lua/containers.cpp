// The metamethods that make a draft behave as a table.
#include <fmt/core.h>

#include "project/lua/bridge.hpp"
#include "project/lua/containers.hpp"
#include "project/lua/library.hpp"
#include "project/lua/sandbox.hpp"

namespace save::lua {
namespace {

Draft& self_of(lua_State* state) {
  return *Bridge::of(state).draft_at(1);
}

// Returns the position counted from 0, or none if the value at `index` is not a number from 1 to
// `most`.
std::optional<std::size_t> position_at(lua_State* state, int index, std::size_t most) {
  int is_integer = 0;
  const auto number = static_cast<std::size_t>(lua_tointegerx(state, index, &is_integer));
  return lua_type(state, index) == LUA_TNUMBER && is_integer != 0 && number >= 1 && number <= most
             ? std::optional(number - 1)
             : std::nullopt;
}

// Integer ids are names too, as in payload.owners[item.id].
std::string_view name_at(lua_State* state, int index) {
  if (const std::string* digits = Bridge::of(state).exact_at(index)) {
    return *digits;
  }
  if (lua_type(state, index) != LUA_TSTRING && lua_isinteger(state, index) == 0) {
    raise(state, fmt::format("a member's name must be text, but its type is {}",
                             luaL_typename(state, index)));
  }
  return text_at(state, index);
}

std::optional<std::size_t> entry_at(lua_State* state, Draft& draft, int index) {
  return draft.is_list             ? position_at(state, index, draft.entries.size())
         : lua_isnil(state, index) ? std::nullopt
                                   : find_member(state, draft, name_at(state, index));
}

int get_entry(lua_State* state) {
  Draft& draft = self_of(state);
  const std::optional<std::size_t> at = entry_at(state, draft, 2);
  if (at) {
    Bridge::of(state).push(draft.entries[*at].item);
  }
  return at ? 1 : 0;
}

int set_entry(lua_State* state) {
  set_child(state, self_of(state), 2, 3);
  return 0;
}

int count_items(lua_State* state) {
  const Draft& draft = self_of(state);
  lua_pushinteger(state, draft.is_list ? static_cast<lua_Integer>(draft.entries.size()) : 0);
  return 1;
}

// Pushes the key and value of the first entry from `at` that is still there, and moves past it.
int push_pair(lua_State* state, Draft& draft, std::size_t& at, std::size_t end) {
  for (; at < std::min(end, draft.entries.size()); ++at) {
    if (Entry& entry = draft.entries[at]; entry.item) {
      ++at;
      if (draft.is_list) {
        lua_pushinteger(state, static_cast<lua_Integer>(at));
      } else {
        push_text(state, entry.name);
      }
      Bridge::of(state).push(entry.item);
      return 2;
    }
  }
  lua_pushnil(state);
  return 1;
}

int next_entry(lua_State* state) {
  Draft& draft = self_of(state);
  const std::size_t end = draft.entries.size();
  std::size_t at = lua_isnil(state, 2) ? 0 : entry_at(state, draft, 2).value_or(end) + 1;
  return push_pair(state, draft, at, end);
}

// Its upvalues are the draft, the next entry, and the end: what the loop adds is not visited.
int next_of_pairs(lua_State* state) {
  auto at = static_cast<std::size_t>(lua_tointeger(state, lua_upvalueindex(2)));
  const int results =
      push_pair(state, *Bridge::of(state).draft_at(lua_upvalueindex(1)), at,
                static_cast<std::size_t>(lua_tointeger(state, lua_upvalueindex(3))));
  lua_pushinteger(state, static_cast<lua_Integer>(at));
  lua_replace(state, lua_upvalueindex(2));
  return results;
}

int start_pairs(lua_State* state) {
  lua_pushinteger(state, 0);
  lua_pushinteger(state, static_cast<lua_Integer>(self_of(state).entries.size()));
  lua_pushcclosure(state, next_of_pairs, 3);
  return 1;
}

Draft& list_of(lua_State* state) {
  Draft& draft = self_of(state);
  if (!draft.is_list) {
    raise(state, "this is an object, and not a list");
  }
  return draft;
}

std::size_t required_position(lua_State* state, std::size_t most) {
  const std::optional<std::size_t> at = position_at(state, 2, most);
  if (!at) {
    raise(state, fmt::format("a position in this list is a number from 1 to {}", most));
  }
  return *at;
}

int insert_entry(lua_State* state) {
  Draft& list = list_of(state);
  const int value = lua_gettop(state) >= 3 ? 3 : 2;
  const std::size_t at =
      value == 3 ? required_position(state, list.entries.size() + 1) : list.entries.size();
  if (lua_isnoneornil(state, value)) {
    raise(state, "a list cannot hold nil; json.null is null");
  }
  Item item = Bridge::of(state).take(value);
  Sandbox::of(state).charge(sizeof(Entry));
  Bridge::of(state).assign(
      list.entries.emplace(list.entries.begin() + static_cast<std::ptrdiff_t>(at))->item,
      std::move(item));
  return 0;
}

int remove_entry(lua_State* state) {
  Draft& list = list_of(state);
  if (list.entries.empty()) {
    return 0;
  }
  const std::size_t at = lua_isnoneornil(state, 2) ? list.entries.size() - 1
                                                   : required_position(state, list.entries.size());
  Bridge::of(state).push(list.entries[at].item);
  Bridge::of(state).assign(list.entries[at].item, {});
  list.entries.erase(list.entries.begin() + static_cast<std::ptrdiff_t>(at));
  return 1;
}

int name_kind(lua_State* state) {
  push_text(state, self_of(state).is_list ? "list" : "object");
  return 1;
}

}  // namespace

std::optional<std::size_t> find_member(lua_State* state, Draft& object, std::string_view name) {
  const std::optional<std::size_t> at = object.find(name);
  if (at == Draft::kRepeated) {
    raise(state,
          fmt::format("the object has several members named \"{}\"; an op can choose one", name));
  }
  return at;
}

void set_child(lua_State* state, Draft& draft, int key, int value) {
  Bridge& bridge = Bridge::of(state);
  const std::optional<std::size_t> at = entry_at(state, draft, key);
  const bool removes = lua_isnil(state, value);
  if (at) {
    bridge.assign(draft.entries[*at].item, removes ? Item{} : bridge.take(value));
    while (draft.is_list && !draft.entries.empty() && !draft.entries.back().item) {
      draft.entries.pop_back();
    }
  } else if (!removes) {
    if (draft.is_list && !position_at(state, key, draft.entries.size() + 1)) {
      raise(state, fmt::format("a position in this list is a number from 1 to {}",
                               draft.entries.size() + 1));
    }
    Item item = bridge.take(value);
    Sandbox::of(state).charge(sizeof(Entry));
    bridge.assign(draft.append(draft.is_list ? "" : bridge.keep_name(name_at(state, key))).item,
                  std::move(item));
  }
}

void open_drafts(lua_State* state) {
  new_metatable(state, kDraftType, "table");
  replace_functions(state, {{"__index", get_entry},
                            {"__newindex", set_entry},
                            {"__len", count_items},
                            {"__pairs", start_pairs},
                            {"__tostring", name_kind},
                            {kNextField, next_entry},
                            {kInsertField, insert_entry},
                            {kRemoveField, remove_entry}});
  lua_pop(state, 1);
}

}  // namespace save::lua
