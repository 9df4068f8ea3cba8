#include "formats/syntax/json/decimal_commas.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "base/decimal.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/syntax/json/grammar.hpp"
#include "tree/json/json_tokens.hpp"

namespace save {
namespace {

struct NumberCommas {
  // Each turns the comma of a member's number, as in `"x":1,5`, into a point.
  std::vector<Splice> points;
  // 1,000 may mean a thousand, so this is set only if some comma cannot be a thousands separator.
  bool are_decimal = false;
};

NumberCommas number_commas(std::string_view json) {
  NumberCommas commas;
  for (Token token = next_token(json, 0); token.type != Token::Type::End;
       token = next_token(json, token.end())) {
    const Token whole = token.is(':') ? next_token(json, token.end()) : Token();
    if (whole.type != Token::Type::Word || !is_digit(whole.text.back()) ||
        !is_integer_text(whole.text) || !json.substr(whole.end()).starts_with(',')) {
      continue;
    }
    const Token fraction = next_token(json, whole.end() + 1);
    const Token after = next_significant(json, fraction.end());
    if (fraction.type == Token::Type::Word && fraction.begin == whole.end() + 1 &&
        is_digit(fraction.text[0]) &&
        fraction.text.find_first_not_of("0123456789eE+-") == std::string_view::npos &&
        (after.is(',') || after.is('}'))) {
      commas.points.push_back({whole.end(), whole.end() + 1, "."});
      commas.are_decimal = commas.are_decimal || fraction.text.size() != 3 ||
                           whole.text.size() > 4 || whole.text == "0" || whole.text == "-0";
    }
  }
  return commas;
}

// Finds `1,5` in a list, or among Odin's unnamed members, where it may be one number or two.
bool has_adjacent_numbers(std::string_view json) {
  for (Token token = next_token(json, 0); token.type != Token::Type::End;
       token = next_token(json, token.end())) {
    const Token first = token.is('[') || token.is(',') ? next_token(json, token.end()) : Token();
    if (first.type == Token::Type::Word && is_digit(first.text.back()) &&
        json.substr(first.end()).starts_with(',') && first.end() + 1 < json.size() &&
        is_digit(json[first.end() + 1])) {
      return true;
    }
  }
  return false;
}

}  // namespace

Error with_decimal_commas(std::string_view json, Error error) {
  constexpr std::size_t kNear = 40;
  const auto [points, are_decimal] = number_commas(json);
  if (!points.empty() && parses_as_json(apply_splices(json, points))) {
    const std::size_t comma = points.front().begin;
    const std::size_t begin = json.find_last_of(": \t\r\n", comma) + 1;
    std::string number(
        json.substr(begin, std::min(json.find_first_of(",} \t\r\n", comma + 1) - begin, kNear)));
    const std::string written = number;
    std::ranges::replace(number, ',', '.');
    error.message +=
        are_decimal
            ? fmt::format(
                  ". It has {}, as a German or French locale writes them; repair makes {} of {}",
                  counted(points.size(), "decimal comma"), number, written)
            : fmt::format(
                  ". The comma in {} may be a decimal comma or mark thousands, so repair leaves "
                  "it; correct it in an editor",
                  written);
  }
  return error;
}

std::vector<Splice> fix_decimal_commas(std::string_view json, std::string_view where,
                                       RepairNotes& notes) {
  NumberCommas commas = number_commas(json);
  if (!commas.are_decimal) {
    return {};
  }
  notes.fixes.push_back(fmt::format("replaced {} with a point{}",
                                    counted(commas.points.size(), "decimal comma"), where));
  if (has_adjacent_numbers(json)) {
    notes.doubts.push_back(
        fmt::format("a decimal comma in a list of numbers{} looks the same as a comma between two "
                    "numbers; check those by hand",
                    where));
  }
  return std::move(commas.points);
}

}  // namespace save
