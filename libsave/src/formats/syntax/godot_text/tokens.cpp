#include "formats/syntax/godot_text/tokens.hpp"

#include "base/error.hpp"
#include "base/simd_scan.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/settings/outline.hpp"

namespace save::godot_text {
namespace {

std::string_view take_digits(std::string_view& rest) {
  const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789"));
  rest.remove_prefix(digits.size());
  return digits;
}

std::optional<std::string> real_json(std::string_view word) {
  if (word == "nan" || word == "inf" || word == "-inf" || word == "inf_neg") {
    return word == "nan" ? "NaN" : word == "inf" ? "Infinity" : "-Infinity";
  }
  std::string json = word.starts_with('-') ? "-" : "";
  word.remove_prefix(json.size());
  const std::string_view whole = take_digits(word);
  if (whole.empty()) {
    return std::nullopt;
  }
  json += whole.substr(std::min(whole.find_first_not_of('0'), whole.size() - 1));
  if (word.empty() || word[0] == '.') {
    word.remove_prefix(word.empty() ? 0 : 1);
    const std::string_view fraction = take_digits(word);
    json.append(".").append(fraction.empty() ? "0" : fraction);
  }
  if (word.empty()) {
    return json;
  }
  json += word;
  const bool has_exponent = word[0] == 'e' || word[0] == 'E';
  word.remove_prefix(holds_any_of(word.substr(1, 1), "+-") ? 2 : 1);
  return has_exponent && !take_digits(word).empty() && word.empty() ? std::optional(json)
                                                                    : std::nullopt;
}

}  // namespace

std::optional<std::string> number_json(std::string_view word, Type type) {
  if (type == kFloat || type == kReal) {
    return real_json(word);
  }
  const std::optional<std::int64_t> number = parse_integer<std::int64_t>(word);
  const bool fits = type == kByte    ? parse_integer<std::uint8_t>(word).has_value()
                    : type == kInt32 ? parse_integer<std::int32_t>(word).has_value()
                                     : type == kInt;
  return number && fits ? std::optional(std::to_string(*number)) : std::nullopt;
}

char Scanner::peek() {
  while (at < text.size() && (is_space(text[at]) || text[at] == ';')) {
    at = text[at] == ';' ? settings::next_line(text, at) : at + 1;
  }
  return at < text.size() ? text[at] : '\0';
}

bool Scanner::take(char mark) {
  const bool is_next = peek() == mark;
  at += is_next ? 1 : 0;
  return is_next;
}

Result<void> Scanner::expect(char mark) {
  return take(mark) ? Result<void>() : expected({&mark, 1});
}

std::string_view Scanner::word() {
  peek();
  const std::size_t begin = at;
  while (at < text.size() &&
         (is_letter(text[at]) || is_digit(text[at]) || holds_any_of(text.substr(at, 1), "_.+-"))) {
    ++at;
  }
  return text.substr(begin, at - begin);
}

Result<std::string> Scanner::string() {
  constexpr std::string_view kLetters = "btnfr";
  constexpr char32_t kLastCode = 0x10FFFF;
  SAVE_CHECK(expect('"'));
  const std::size_t begin = at - 1;
  std::string out(text.substr(at, text_run(text.substr(at), "\"\\")));
  for (at += out.size(); at < text.size() && text[at] != '"'; ++at) {
    if (text[at] != '\\' || at + 1 == text.size()) {
      out += text[at];
      continue;
    }
    const char letter = text[++at];
    if (letter != 'u' && letter != 'U') {
      const std::size_t known = kLetters.find(letter);
      out += known == std::string_view::npos ? letter : "\b\t\n\f\r"[known];
      continue;
    }
    const std::string_view digits = text.substr(at + 1, letter == 'u' ? 4 : 6);
    const std::optional<std::uint32_t> code = parse_integer<std::uint32_t>(digits, 16);
    if (!code || *code > kLastCode) {
      return damage_at(text, at - 1, "expected the hex digits of a character after this escape");
    }
    append_utf8(out, *code);
    at += digits.size();
  }
  if (at == text.size()) {
    return damage_at(text, begin, "cut short: this string is never closed");
  }
  ++at;
  return out;
}

Error Scanner::expected(std::string_view what) {
  if (peek() == '\0') {
    return damage_at(text, at, fmt::format("cut short: expected {}", what));
  }
  return damage_at(text, at, fmt::format("expected {}", what));
}

}  // namespace save::godot_text
