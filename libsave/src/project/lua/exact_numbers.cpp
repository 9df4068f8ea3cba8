// The metamethods of a number that is kept as its digits.
#include <fmt/core.h>

#include "base/decimal.hpp"
#include "base/strings.hpp"
#include "project/lua/bridge.hpp"
#include "project/lua/library.hpp"
#include "project/lua/sandbox.hpp"

namespace save::lua {
namespace {

Decimal decimal_at(lua_State* state, int index) {
  const std::string* exact = Bridge::of(state).exact_at(index);
  const std::optional<Decimal> number = Decimal::parse(
      exact != nullptr                   ? *exact
      : lua_isinteger(state, index) != 0 ? std::to_string(lua_tointeger(state, index))
                                         : fmt::format("{}", luaL_checknumber(state, index)));
  if (!number) {
    raise(state, "NaN and infinity cannot be compared with an exact number");
  }
  return *number;
}

bool is_below(const Decimal& a, const Decimal& b) {
  if (a.negative != b.negative || a.digits.empty() || b.digits.empty()) {
    return a.negative != b.negative ? a.negative : !b.digits.empty();
  }
  const auto size = [](const Decimal& number) {
    return std::pair(number.exponent + static_cast<std::int64_t>(number.digits.size()),
                     number.digits);
  };
  return a.negative ? size(b) < size(a) : size(a) < size(b);
}

int exact_less(lua_State* state) {
  lua_pushboolean(state, is_below(decimal_at(state, 1), decimal_at(state, 2)) ? 1 : 0);
  return 1;
}

int exact_less_or_equal(lua_State* state) {
  lua_pushboolean(state, is_below(decimal_at(state, 2), decimal_at(state, 1)) ? 0 : 1);
  return 1;
}

int exact_text(lua_State* state) {
  push_text(state, *Bridge::of(state).exact_at(1));
  return 1;
}

int exact_concat(lua_State* state) {
  for (const int index : {1, 2}) {
    const std::string* digits = Bridge::of(state).exact_at(index);
    push_text(state, digits != nullptr ? *digits : text_at(state, index));
  }
  lua_concat(state, 2);
  return 1;
}

template <int Operation>
int calculate(lua_State* state) {
  for (const int index : {1, 2}) {
    const std::string* digits = Bridge::of(state).exact_at(index);
    if (digits == nullptr) {
      luaL_checknumber(state, index);
      lua_pushvalue(state, index);
    } else if (!is_integer_text(*digits)) {
      lua_pushnumber(state, to_double(*digits));
    } else if (const auto integer = parse_integer<lua_Integer>(*digits)) {
      lua_pushinteger(state, *integer);
    } else {
      raise(state, fmt::format("{} has more digits than Lua can calculate with", *digits));
    }
  }
  lua_arith(state, Operation);
  return 1;
}

}  // namespace

void open_exact_numbers(lua_State* state) {
  new_metatable(state, kExactType, "number");
  replace_functions(state, {{"__lt", exact_less},
                            {"__le", exact_less_or_equal},
                            {"__tostring", exact_text},
                            {"__concat", exact_concat},
                            {"__add", calculate<LUA_OPADD>},
                            {"__sub", calculate<LUA_OPSUB>},
                            {"__mul", calculate<LUA_OPMUL>},
                            {"__div", calculate<LUA_OPDIV>},
                            {"__idiv", calculate<LUA_OPIDIV>},
                            {"__mod", calculate<LUA_OPMOD>},
                            {"__pow", calculate<LUA_OPPOW>},
                            {"__unm", calculate<LUA_OPUNM>}});
  lua_pop(state, 1);
}

}  // namespace save::lua
