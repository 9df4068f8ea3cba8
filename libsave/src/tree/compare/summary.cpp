#include "tree/compare/summary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace save {
namespace {

constexpr std::size_t kWidth = 44;

// Text that cannot be mistaken for another kind of value is shown without quotes.
bool is_plain_word(std::string_view text) {
  return !text.empty() && is_letter(text[0]) && text != "true" && text != "false" &&
         text != "null" && text != "NaN" && text != "Infinity" &&
         std::ranges::all_of(text, [](char c) {
           return is_letter(c) || is_digit(c) || c == '.' || c == '_' || c == '-';
         });
}

std::string brief(Value value) {
  if (value.is(Kind::Object)) {
    return value.empty() ? "{}"
           : value.size() == 1 && !(*value.begin()).is_container()
               ? '{' + summarize(value, {}) + '}'
               : "{…}";
  }
  if (value.is(Kind::Array)) {
    return value.empty() ? "[]" : '[' + counted(value.size(), "item") + ']';
  }
  if (!value.is(Kind::String)) {
    return std::string(value.json());
  }
  return shortened(is_plain_word(value.body()) ? std::string(value.body()) : value.copy_json(),
                   kWidth);
}

}  // namespace

std::string summarize(Value value, Value key, const Labeller& label, std::string_view above) {
  if (value.is(Kind::Array)) {
    std::string whole = compact(value);
    if (count_characters(whole) <= kWidth) {
      return whole;
    }
    const Value first = *value.begin();
    return fmt::format("{}{} {}", counted(value.size(), "item"),
                       value.size() == 1 ? ":" : ", the first",
                       first.is(Kind::Object) ? summarize(first, {}) : brief(first));
  }
  std::string line;
  std::string too_long;
  std::size_t left = value.size() - (key && &key.tree() == &value.tree() ? 1 : 0);
  for (const Value member : value) {
    if (member == key || (member.is_empty_text() && left > 1)) {
      continue;
    }
    const std::string meaning = label ? label(above, member) : "";
    const std::string entry =
        shortened(member.name(), kWidth) + ' ' + (meaning.empty() ? brief(member) : meaning);
    if (count_characters(line + entry) + (line.empty() ? 0 : 2) > kWidth) {
      too_long = too_long.empty() ? entry : too_long;
      continue;
    }
    line += (line.empty() ? "" : ", ") + entry;
    --left;
  }
  if (line.empty() && !too_long.empty()) {
    line = too_long;
    --left;
  }
  return left > 0 ? fmt::format("{} (+{} more)", line, left) : line;
}

}  // namespace save
