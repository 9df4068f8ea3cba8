// Small operations on ASCII text and names. None of them depends on the locale.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "save/detail/names.hpp"

namespace save {

inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

inline bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

inline bool is_printable_ascii(char c) {
  return c >= ' ' && c <= '~';
}

inline bool is_space(char c) {
  return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

/// This is faster than find_first_of() on long text, since it makes one search for each of `few`.
inline bool holds_any_of(std::string_view text, std::string_view few) {
  return std::ranges::any_of(few, [&](char c) { return text.find(c) != std::string_view::npos; });
}

/// Returns none unless all of `text` is an integer that fits in T.
template <class T>
std::optional<T> parse_integer(std::string_view text, int base = 10) {
  T value{};

  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  return error == std::errc{} && stop == text.data() + text.size() ? std::optional(value)
                                                                   : std::nullopt;
}

/// Where the zero bytes at the end of `text` start. Its size if there are none.
inline std::size_t zero_tail(std::string_view text) {
  return text.find_last_not_of('\0') + 1;
}

/// The keys of a map that is keyed by strings, in the map's order.
template <class Map>
std::vector<std::string> keys_of(const Map& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) {
    keys.push_back(entry.first);
  }
  return keys;
}

std::string_view trimmed(std::string_view text);
std::string lowercase(std::string_view text);
/// Returns the text before the first `stop`, and removes both from the front of `text`.
std::string_view take_until(std::string_view& text, char stop);
/// Whether `word` is among `words`, which have a space between them.
bool is_one_of(std::string_view word, std::string_view words);

bool matches_any_glob(std::span<const std::string> globs, std::string_view text);

/// Insertions, deletions, substitutions and swaps of neighbours, each counted as one.
std::size_t edit_distance(std::string_view a, std::string_view b);
/// ` (did you mean "x"?)` for the nearest of `known`, or nothing if none is near.
std::string suggestion(std::string_view word, std::span<const std::string> known);
/// "a, b, c and 17 more".
std::string listed(std::span<const std::string> names, std::size_t most = 20);
/// "1 item", "2 items".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace save
