#include "formats/damage/nested.hpp"

#include "formats/syntax/json/decimal_commas.hpp"
#include "tree/json/dialect_view.hpp"
#include "tree/json/json_tokens.hpp"
#include "tree/json/nested_json.hpp"

namespace save {

std::optional<Error> damage_inside(Value value) {
  if (!may_hold_json(value)) {
    return std::nullopt;
  }
  const Bytes text = value.text();
  Token token = next_token(text.view(), 0);
  token = token.is('[') ? next_token(text.view(), token.end()) : token;
  const Token name = next_token(text.view(), token.end());
  if (!token.is('{') || !name.text.starts_with('"') ||
      !next_token(text.view(), name.end()).is(':')) {
    return std::nullopt;
  }
  const Result<ViewPtr> inside = read_any_json(text);
  return inside ? std::nullopt : std::optional(with_decimal_commas(text.view(), inside.error()));
}

}  // namespace save
