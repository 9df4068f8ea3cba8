#include "project/steps/value_ops.hpp"

#include <algorithm>
#include <optional>

#include "base/decimal.hpp"
#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "tree/json/json_reader.hpp"

namespace save {
namespace {

void wrap(Editor& editor, Value value, Value empty_if) {
  const bool empty = empty_if && std::ranges::any_of(empty_if.children(), [&](Value candidate) {
                       return equivalent(candidate, value);
                     });
  editor.add(empty ? Edit{Edit::Type::Replace, value, {}, "[]"} : Edit{Edit::Type::Wrap, value});
}

// A value that the table does not name stays, so that one from a later game is not lost.
Result<void> map_value(Editor& editor, Value value, Value table, bool is_strict) {
  if (value.is_container()) {
    return fail(ErrorCode::Refused, "it found {}, and only single values can be mapped",
                describe(value.kind()));
  }
  if (const Value mapped = table.member(value.text())) {
    editor.add({Edit::Type::Replace, value, {}, compact(mapped)});
    return {};
  }
  Value mapped;
  for (const Value entry : table) {
    if (!is_number_named_by(value, entry.name())) {
      continue;
    }
    if (mapped && !equivalent(mapped, entry)) {
      return fail(ErrorCode::Refused, R"({} matches both "{}" and "{}"; give it a key of its own)",
                  value.json(), mapped.name(), entry.name());
    }
    mapped = entry;
  }
  if (!mapped && is_strict) {
    return fail(ErrorCode::Refused, R"(it found {}, which is not among its "values")",
                shortened(compact(value), 60));
  }
  if (mapped) {
    // A game that wrote 1.0 may read only a float there.
    const bool stays_float = !is_integer_text(value.json()) && is_integer_text(mapped.name()) &&
                             is_integer_text(mapped.json());
    editor.add({Edit::Type::Replace, value, {}, compact(mapped) + (stays_float ? ".0" : "")});
  }
  return {};
}

// The number that a value is or spells. Text such as "007" or " 5" would not come back from one.
std::optional<std::string> number_in(Value value) {
  const std::string text = value.text();
  if (value.is(Kind::Bool) || text == "true" || text == "false") {
    return text == "true" ? "1" : "0";
  }
  const Result<Tree> parsed = read_json(std::string(text));
  return parsed && parsed->root().is(Kind::Number) && parsed->root().json() == text &&
                 Decimal::parse(text)
             ? std::optional(text)
             : std::nullopt;
}

std::optional<std::string> as_integer(const std::string& number) {
  constexpr std::int64_t kMostZeros = 40;
  const Decimal exact = *Decimal::parse(number);
  if (exact.digits.empty()) {
    return "0";
  }
  if (exact.exponent < 0 || exact.exponent > kMostZeros) {
    return std::nullopt;
  }
  return (exact.negative ? "-" : "") + exact.digits +
         std::string(static_cast<std::size_t>(exact.exponent), '0');
}

// An integer that a double cannot hold would change when the game reads it.
std::optional<std::string> as_float(const std::string& number) {
  if (!is_integer_text(number)) {
    return number;
  }
  return same_number(fmt::format("{:.0f}", to_double(number)), number)
             ? std::optional(number + ".0")
             : std::nullopt;
}

std::optional<std::string> as_boolean(const std::string& number) {
  if (!same_number(number, "0") && !same_number(number, "1")) {
    return std::nullopt;
  }
  return same_number(number, "1") ? "true" : "false";
}

}  // namespace

Result<std::string> converted(Value value, std::string_view type) {
  std::optional<std::string> json;
  if (value.is(Kind::Null) || (type == "string" && value.is(Kind::String)) ||
      (type == "float" && value.is(Kind::Number) && !is_integer_text(value.json()))) {
    json = value.copy_json();
  } else if (value.is_container()) {
    json = std::nullopt;
  } else if (type == "string") {
    json = quote(value.json());
  } else if (const std::optional<std::string> number = number_in(value)) {
    json = type == "integer" ? as_integer(*number)
           : type == "float" ? as_float(*number)
                             : as_boolean(*number);
  }
  if (!json) {
    return fail(
        ErrorCode::Refused, "it found {}, which cannot be converted to {} without changing it",
        value.is_container() ? std::string(describe(value.kind())) : shortened(compact(value), 60),
        type);
  }
  return *json;
}

Result<void> apply_value_op(Editor& editor, const Op& op, Value value) {
  if (op.type == Op::Type::Wrap) {
    wrap(editor, value, op.argument);
    return {};
  }
  if (op.type == Op::Type::Map) {
    return map_value(editor, value.own_text(), op.argument, op.is_checked);
  }
  SAVE_TRY(json, converted(value.own_text(), op.argument.text()));
  editor.add(
      {.type = Edit::Type::Replace, .target = value.own_text(), .json = json, .retypes = true});
  return {};
}

}  // namespace save
