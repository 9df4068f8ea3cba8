#include "project/lua/bridge.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <limits>

#include "base/decimal.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "project/lua/library.hpp"
#include "project/lua/sandbox.hpp"

namespace save::lua {
namespace {

constexpr std::size_t kOverhead = 64;  // About what a node of a hash table takes.
constexpr char kBridgeKey = 0;
constexpr char kNullKey = 1;

std::uint64_t bits_of(double number) {
  return std::bit_cast<std::uint64_t>(std::isnan(number) ? std::numeric_limits<double>::quiet_NaN()
                                                         : number);
}

void push_pointer(lua_State* state, const void* pointer, const char* type) {
  *static_cast<const void**>(lua_newuserdatauv(state, sizeof(pointer), 0)) = pointer;
  luaL_setmetatable(state, type);
}

// Stores the value at `index` in the registry, and returns its reference.
int held(lua_State* state, int index) {
  lua_pushvalue(state, index);
  return luaL_ref(state, LUA_REGISTRYINDEX);
}

}  // namespace

void new_metatable(lua_State* state, const char* name, const char* shown_type) {
  luaL_newmetatable(state, name);
  lua_pushstring(state, shown_type);
  lua_setfield(state, -2, kTypeField);
  lua_pushboolean(state, 0);
  lua_setfield(state, -2, "__metatable");
}

void Bridge::open(lua_State* state) {
  state_ = state;
  lua_pushlightuserdata(state, this);
  lua_rawsetp(state, LUA_REGISTRYINDEX, &kBridgeKey);
  const bool has_globals = lua_rawgetp(state, LUA_REGISTRYINDEX, &kNullKey) != LUA_TNIL;
  lua_pop(state, 1);
  if (has_globals) {
    return;
  }
  new_metatable(state, kNullType, "null");
  replace_functions(state, {{"__tostring", [](lua_State* same) {
                               push_text(same, "null");
                               return 1;
                             }}});
  push_pointer(state, nullptr, kNullType);
  lua_rawsetp(state, LUA_REGISTRYINDEX, &kNullKey);
  lua_pop(state, 1);
  open_drafts(state);
  open_exact_numbers(state);
  open_json(state);
}

Bridge& Bridge::of(lua_State* state) {
  lua_rawgetp(state, LUA_REGISTRYINDEX, &kBridgeKey);
  auto* bridge = static_cast<Bridge*>(lua_touserdata(state, -1));
  lua_pop(state, 1);
  return *bridge;
}

void Bridge::mark(Value value, std::uint8_t flag) {
  if (is_input(value)) {
    trace_.flags[value.id()] |= flag;
  }
}

void Bridge::push(Item& item) {
  mark(item.source, ScriptTrace::kRead);
  if (item.draft == nullptr && item.source.is_container()) {
    Sandbox::of(state_).charge(sizeof(Draft));
    item.draft = &drafts_.emplace_back(Draft{item.source, item.source.is(Kind::Array)});
  }
  if (item.draft != nullptr) {
    push_draft(*item.draft);
  } else if (item.table != LUA_NOREF) {
    lua_rawgeti(state_, LUA_REGISTRYINDEX, item.table);
  } else if (item.source) {
    push_single(item.source);
  } else if (item.json.empty()) {
    lua_pushnil(state_);
  } else if (item.json[0] == '"') {
    push_text(state_, unescape(std::string_view(item.json).substr(1, item.json.size() - 2)));
  } else if (item.json == "null") {
    push_null();
  } else if (item.json == "true" || item.json == "false") {
    lua_pushboolean(state_, item.json == "true" ? 1 : 0);
  } else if (const auto integer = parse_integer<lua_Integer>(item.json);
             integer && item.json != "-0") {
    lua_pushinteger(state_, *integer);
  } else {
    const bool is_shortest = item.json == fmt::format("{}", to_double(item.json));
    if (is_shortest && !is_integer_text(item.json) && kept_exact_.empty()) {
      lua_pushnumber(state_, to_double(item.json));
    } else {
      push_number(keep_name(item.json));
    }
  }
}

void Bridge::push_single(Value value) {
  switch (value.kind()) {
    case Kind::Null: push_null(); return;
    case Kind::Bool: lua_pushboolean(state_, value.json() == "true" ? 1 : 0); return;
    case Kind::Number: push_number(value.json()); return;
    default: break;
  }
  if (!value.has(Node::kEscaped) && is_utf8(value.body())) {
    if (!text_spellings_.empty()) {
      text_spellings_.erase(value.text());
    }
    push_text(state_, value.body());
    return;
  }
  const auto [known, fresh] = text_spellings_.insert_or_assign(value.text(), value.json());
  Sandbox::of(state_).charge(fresh ? kOverhead + known->first.size() : 0);
  push_text(state_, known->first);
}

void Bridge::push_number(std::string_view digits) {
  if (is_integer_text(digits) && digits != "-0") {
    if (const auto integer = parse_integer<lua_Integer>(digits)) {
      lua_pushinteger(state_, *integer);
    } else {
      push_exact(digits);
    }
    return;
  }
  const double number = to_double(digits);
  if (kept_exact_.contains(bits_of(number))) {
    push_exact(digits);
    return;
  }
  const auto [known, fresh] = floats_.emplace(bits_of(number), Spelling{digits});
  Sandbox::of(state_).charge(fresh ? kOverhead : 0);
  if (Spelling& spelling = known->second; spelling.latest != digits) {
    // Keep the first two spellings whose digits differ, for the error message.
    if (spelling.other.empty() || same_number(spelling.other, digits)) {
      spelling.other = spelling.latest;
    }
    spelling.latest = digits;
  }
  lua_pushnumber(state_, number);
}

void Bridge::push_exact(std::string_view digits) {
  const auto [known, fresh] = exact_.emplace(digits, LUA_NOREF);
  if (fresh) {
    Sandbox::of(state_).charge(kOverhead + digits.size());
    push_pointer(state_, &known->first, kExactType);
    known->second = held(state_, -1);
  } else {
    lua_rawgeti(state_, LUA_REGISTRYINDEX, known->second);
  }
}

void Bridge::push_null() const {
  lua_rawgetp(state_, LUA_REGISTRYINDEX, &kNullKey);
}

void Bridge::push_draft(Draft& draft) const {
  if (draft.self == LUA_NOREF) {
    push_pointer(state_, &draft, kDraftType);
    draft.self = held(state_, -1);
  } else {
    lua_rawgeti(state_, LUA_REGISTRYINDEX, draft.self);
  }
}

Draft& Bridge::push_new(bool is_list) {
  Sandbox::of(state_).charge(sizeof(Draft));
  Draft& draft = drafts_.emplace_back(Draft{{}, is_list});
  draft.open();
  push_draft(draft);
  return draft;
}

std::string Bridge::spell_float(double number) {
  if (const auto known = floats_.find(bits_of(number)); known != floats_.end()) {
    const Spelling& spelling = known->second;
    if (!spelling.other.empty()) {
      ambiguous_.insert(known->first);
      if (!same_number(spelling.latest, spelling.other)) {
        clash_ = fmt::format("{} and {}", spelling.other, spelling.latest);
      }
    }
    return std::string(spelling.latest);
  }
  if (!std::isfinite(number)) {
    raise(state_,
          "a calculation gave NaN or infinity; if that is intended, write json.number(\"NaN\")");
  }
  const std::string digits = fmt::format("{}", number);
  return is_integer_text(digits) ? digits + ".0" : digits;
}

std::string Bridge::spell_text(std::string_view text) const {
  if (const auto known =
          text_spellings_.empty() ? text_spellings_.end() : text_spellings_.find(std::string(text));
      known != text_spellings_.end()) {
    return std::string(known->second);
  }
  if (!is_utf8(text)) {
    raise(state_, "this text is not UTF-8; string.sub counts bytes, and may cut a character");
  }
  return quote(text);
}

Item Bridge::take(int index) {
  switch (lua_type(state_, index)) {
    case LUA_TBOOLEAN: return {.json = lua_toboolean(state_, index) != 0 ? "true" : "false"};
    case LUA_TSTRING: return {.json = spell_text(text_at(state_, index))};
    case LUA_TTABLE: return {.table = held(state_, index)};
    case LUA_TNUMBER:
      return {.json = lua_isinteger(state_, index) != 0
                          ? std::to_string(lua_tointeger(state_, index))
                          : spell_float(lua_tonumber(state_, index))};
    case LUA_TUSERDATA: break;
    default:
      raise(state_,
            fmt::format("a save cannot hold a value of type {}", luaL_typename(state_, index)));
  }
  if (void* draft = luaL_testudata(state_, index, kDraftType)) {
    return {.draft = *static_cast<Draft**>(draft)};
  }
  const std::string* digits = exact_at(index);
  return {.json = digits != nullptr ? *digits : "null"};
}

void Bridge::assign(Item& place, Item value) const {
  // Only growth counts against the memory limit, since this memory is never freed.
  Sandbox::of(state_).charge(value.json.size() - std::min(value.json.size(), place.json.size()));
  luaL_unref(state_, LUA_REGISTRYINDEX, place.table);
  place = std::move(value);
}

Draft* Bridge::draft_at(int index) const {
  void* userdata = luaL_testudata(state_, index, kDraftType);
  Draft* draft = userdata == nullptr ? nullptr : *static_cast<Draft**>(userdata);
  if (draft != nullptr && !draft->is_open) {
    draft->open();
    Sandbox::of(state_).charge(draft->entries.size() * sizeof(Entry));
  }
  return draft;
}

const std::string* Bridge::exact_at(int index) const {
  void* userdata = luaL_testudata(state_, index, kExactType);
  return userdata == nullptr ? nullptr : *static_cast<const std::string**>(userdata);
}

std::string_view Bridge::keep_name(std::string_view name) {
  const auto [kept, fresh] = names_.emplace(name);
  Sandbox::of(state_).charge(fresh ? kOverhead + name.size() : 0);
  return *kept;
}

Value Bridge::keep_tree(Tree tree) {
  Sandbox::of(state_).charge(sizeof(Tree) + tree.text.size() + tree.nodes.size() * sizeof(Node));
  return trees_.emplace_back(std::move(tree)).root();
}

}  // namespace save::lua
