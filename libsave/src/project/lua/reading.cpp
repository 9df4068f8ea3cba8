#include "project/lua/reading.hpp"

#include <algorithm>
#include <functional>

#include "base/error.hpp"
#include "project/lua/bridge.hpp"
#include "project/lua/sandbox.hpp"
#include "tree/edit/finder.hpp"

namespace save::lua {
namespace {

// Each function here has the Reading as its first upvalue. Those that read files have the save's
// Model as their second.
template <class T>
T& upvalue_as(lua_State* state, int number) {
  return *static_cast<T*>(lua_touserdata(state, lua_upvalueindex(number)));
}

Item item_of(Value value) {
  return {Value(&value.tree().as_json(), value.id())};
}

std::vector<Match> matches_of_argument(lua_State* state, bool takes_all) {
  auto& reading = upvalue_as<Reading>(state, 1);
  const std::string_view text = text_at(state, 1);
  const auto refuse = [&](std::string_view why) {
    raise(state, fmt::format("{}(\"{}\"): {}", takes_all ? "all" : "get", text, why));
  };
  const Result<Path> path = parse_path(text);
  if (!path) {
    refuse(path.error().message);
  }
  if (reading.start.files != nullptr) {
    refuse("this save has several files, and a path must start inside one of them");
  }
  // get() rejects wildcards, because comparing a list with one value would be false for every save.
  if (!takes_all && std::ranges::any_of(*path, std::mem_fn(&PathSegment::is_wildcard))) {
    refuse("a wildcard stands for many values; all(PATH) gives a list of them");
  }
  const Value root = reading.start.view->root();
  Result<Matches> matches =
      takes_all ? find_all(reading.nested, root, *path) : find(reading.nested, {root}, *path);
  if (!matches) {
    refuse(matches.error().message + (matches.error().code == ErrorCode::Ambiguous
                                          ? ". all(PATH) gives a list of them"
                                          : ""));
  }
  Sandbox::of(state).check();
  for (const SkippedValue& skipped : matches->skipped) {
    if (!skipped.match.value.is_container()) {
      refuse(describe(skipped.match.path) + ' ' +
             explain_miss(skipped.match.value, skipped.segment));
    }
  }
  return std::move(matches->found);
}

int get_value(lua_State* state) {
  const std::vector<Match> found = matches_of_argument(state, false);
  Item item = found.empty() ? Item{} : item_of(found.front().value);
  Bridge::of(state).push(item);
  return 1;
}

int get_all_values(lua_State* state) {
  const std::vector<Match> found = matches_of_argument(state, true);
  Sandbox::of(state).charge(found.size() * sizeof(Entry));
  Draft& list = Bridge::of(state).push_new(true);
  for (const Match& match : found) {
    list.append("").item = item_of(match.value);
  }
  return 1;
}

// Pushes nothing and returns false for a file in no known format.
bool push_file(lua_State* state, std::size_t index) {
  const auto& model = upvalue_as<const Model>(state, 2);
  const Result<ViewPtr> view = model.payload(index);
  if (!view && view.error().code == ErrorCode::Unavailable) {
    return false;
  }
  if (!view) {
    raise(state, model.sections[index].id + ": " + view.error().message);
  }
  const Tree& tree = (*view)->tree();
  Sandbox::of(state).charge(tree.nodes.size() * sizeof(Node));
  Sandbox::of(state).check();
  upvalue_as<Reading>(state, 1).opened_files.push_back(*view);
  Item item = item_of(tree.root());
  Bridge::of(state).push(item);
  return true;
}

int index_files(lua_State* state) {
  const Sections& files = upvalue_as<const Model>(state, 2).sections;
  const std::string_view id = text_at(state, 2);
  const auto found = std::ranges::lower_bound(files, id, {}, &Section::id);
  if (found == files.end() || found->id != id) {
    return 0;
  }
  if (!push_file(state, static_cast<std::size_t>(found - files.begin()))) {
    raise(state, found->id + " is in no format that can be read");
  }
  lua_pushvalue(state, 2);
  lua_pushvalue(state, -2);
  lua_rawset(state, 1);
  return 1;
}

// Its third upvalue is the index of the next file.
int next_file(lua_State* state) {
  const Sections& files = upvalue_as<const Model>(state, 2).sections;
  for (auto at = static_cast<std::size_t>(lua_tointeger(state, lua_upvalueindex(3)));
       at < files.size(); ++at) {
    if (push_file(state, at)) {
      push_text(state, files[at].id);
      lua_insert(state, -2);
      lua_pushinteger(state, static_cast<lua_Integer>(at) + 1);
      lua_replace(state, lua_upvalueindex(3));
      return 2;
    }
  }
  return 0;
}

int start_file_pairs(lua_State* state) {
  lua_pushvalue(state, lua_upvalueindex(1));
  lua_pushvalue(state, lua_upvalueindex(2));
  lua_pushinteger(state, 0);
  lua_pushcclosure(state, next_file, 3);
  return 1;
}

}  // namespace

void Reading::push(lua_State* state, const Subject& subject) {
  if (subject.files == nullptr) {
    Item item = subject.view ? item_of(subject.view->root()) : Item{};
    Bridge::of(state).push(item);
    return;
  }
  lua_newtable(state);
  lua_newtable(state);
  for (const luaL_Reg& each : {luaL_Reg{"__index", index_files}, {"__pairs", start_file_pairs}}) {
    lua_pushlightuserdata(state, this);
    lua_pushlightuserdata(state, const_cast<Model*>(subject.files));
    lua_pushcclosure(state, each.func, 2);
    lua_setfield(state, -2, each.name);
  }
  lua_pushboolean(state, 0);
  lua_setfield(state, -2, "__metatable");
  lua_setmetatable(state, -2);
}

void Reading::add_functions(lua_State* state, int index) {
  for (const luaL_Reg& each : {luaL_Reg{"get", get_value}, {"all", get_all_values}}) {
    lua_pushlightuserdata(state, this);
    lua_pushcclosure(state, each.func, 1);
    lua_setfield(state, index, each.name);
  }
}

}  // namespace save::lua
