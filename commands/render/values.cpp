#include "render/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include "render/console.hpp"

namespace savetool {
namespace {

constexpr std::size_t kShown = 60;
constexpr std::size_t kContext = 20;

// JSON has raw line ends only between tokens, so they and their indentation can go.
std::string on_one_line(std::string_view json) {
  std::string line;
  bool indenting = false;
  for (const char c : json) {
    indenting = c == '\n' || c == '\r' || (indenting && (c == ' ' || c == '\t'));
    if (!indenting) {
      line += c;
    }
  }
  return line;
}

// "ë" as one character and as "e" with an accent look the same, so the accent is spelled out.
std::string with_accents_shown(std::string_view text) {
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto lead = static_cast<unsigned char>(text[i]);
    const unsigned next = i + 1 < text.size() ? static_cast<unsigned char>(text[i + 1]) : 0U;
    const unsigned code = ((lead & 0x1FU) << 6U) | (next & 0x3FU);
    if ((lead == 0xCC || lead == 0xCD) && (next & 0xC0U) == 0x80U && code < 0x370) {
      out += fmt::format("\\u{:04x}", code);
      ++i;
    } else {
      out += text[i];
    }
  }
  return out;
}

std::size_t character_start(std::string_view text, std::size_t at) {
  at = std::min(at, text.size());
  while (at > 0 && at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U) {
    --at;
  }
  return at;
}

std::string window(const std::string& line, std::size_t from, Length length) {
  const bool can_cut = line.find_first_not_of("0123456789+-.eE") != std::string::npos;
  if (length == Length::Full || line.size() <= kShown || !can_cut) {
    return line;
  }
  return window_of(line, from, kShown);
}

}  // namespace

std::string window_of(const std::string& line, std::size_t from, std::size_t size) {
  const std::size_t begin = character_start(line, from);
  const std::size_t end = character_start(line, begin + size);
  return (begin > 0 ? "…" : "") + line.substr(begin, end - begin) + (end < line.size() ? "…" : "");
}

std::string value_text(std::string_view json, Length length) {
  return window(on_one_line(json), 0, length);
}

std::string transition_text(std::string_view old_json, std::string_view new_json, Length length) {
  const std::string before = with_accents_shown(on_one_line(old_json));
  const std::string after = with_accents_shown(on_one_line(new_json));
  const auto common =
      static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
  const std::size_t from = common + kContext > kShown ? common - kContext : 0;
  return window(before, from, length) + " -> " + window(after, from, length);
}

std::string extent_text(std::string_view old_json, std::string_view new_json) {
  if (!old_json.starts_with('"') || !new_json.starts_with('"') ||
      std::max(old_json.size(), new_json.size()) <= kShown) {
    return {};
  }
  const auto first =
      static_cast<std::size_t>(std::ranges::mismatch(old_json, new_json).in1 - old_json.begin());
  std::string_view before = old_json.substr(first);
  std::string_view after = new_json.substr(first);
  while (!before.empty() && !after.empty() && before.back() == after.back()) {
    before.remove_suffix(1);
    after.remove_suffix(1);
  }
  return fmt::format("  (at byte {} of {}, {} replaced by {})", first, old_json.size() - 2,
                     plural(before.size(), "byte"), after.size());
}

std::string path_text(const std::string& path) {
  return path.empty() ? "\"\"" : path;
}

}  // namespace savetool
