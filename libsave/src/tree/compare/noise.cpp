#include "tree/compare/noise.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <span>

#include "base/decimal.hpp"
#include "base/strings.hpp"
#include "tree/compare/words.hpp"

namespace save {
namespace {

// Removes a prefix that matches `shape` from `text`, if there is one. A 9 in `shape` matches any
// digit.
bool take(std::string_view& text, std::string_view shape) {
  const bool is_match =
      std::ranges::equal(text.substr(0, shape.size()), shape,
                         [](char c, char want) { return want == '9' ? is_digit(c) : c == want; });
  text.remove_prefix(is_match ? shape.size() : 0);
  return is_match;
}

// A date with a time. A date alone is more often a fact of the game than a clock reading.
bool is_iso_time(std::string_view text) {
  // Year 1 is .NET's "never", and going from never to a time is an event.
  if (text.starts_with("0001-01-01") ||
      (!take(text, "9999-99-99T99:99") && !take(text, "9999-99-99 99:99"))) {
    return false;
  }
  if (take(text, ":99") && take(text, ".9")) {
    while (take(text, "9")) {
    }
  }
  if (take(text, "+99") || take(text, "-99")) {
    return text.empty() || ((take(text, ":99") || take(text, "99")) && text.empty());
  }
  return text.empty() || text == "Z";
}

// From 2001 to 2100, in seconds, milliseconds or microseconds since 1970, or in .NET's ticks.
// Nanoseconds are left out, since 64-bit ids are as large.
bool are_dates_in_one_unit(std::int64_t least, std::int64_t most) {
  constexpr std::array<std::pair<std::int64_t, std::int64_t>, 4> kSpans{
      {{1'000'000'000, 4'100'000'000},
       {1'000'000'000'000, 4'100'000'000'000},
       {1'000'000'000'000'000, 4'100'000'000'000'000},
       {631'000'000'000'000'000, 662'000'000'000'000'000}}};
  return std::ranges::any_of(
      kSpans, [&](const auto& span) { return least >= span.first && most <= span.second; });
}

// As in savedAt and saved_at_ms, and not in lookAt or firedAtEntity.
bool ends_in_at(std::span<const std::string> words) {
  constexpr std::array<std::string_view, 8> kUnits{"s",      "sec",          "seconds", "ms",
                                                   "millis", "milliseconds", "us",      "ticks"};
  if (!words.empty() && std::ranges::count(kUnits, words.back()) > 0) {
    words = words.first(words.size() - 1);
  }
  return !words.empty() && words.back() == "at" && std::ranges::count(words, "look") == 0;
}

bool are_clock_readings(std::string_view a, std::string_view b, std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
  const auto [least, most] = std::minmax(
      {parse_integer<std::int64_t>(a).value_or(0), parse_integer<std::int64_t>(b).value_or(0)});
  if (has("offset") || has("count") || has("id")) {
    return false;
  }
  if (has("unix") || has("timestamp") || has("unixtime")) {
    return least > 0;
  }
  // These words have other meanings, so the values must also look like dates.
  return (ends_in_at(words) || has("utc") || has("epoch")) && are_dates_in_one_unit(least, most);
}

constexpr float kNoFloat = std::numeric_limits<float>::quiet_NaN();

float float_in(std::string_view number) {
  float value = 0;
  const auto read = std::from_chars(number.data(), number.data() + number.size(), value);
  return read.ec == std::errc{} ? value : kNoFloat;
}

}  // namespace

std::optional<Noise> classify_noise(Value a, Value b, std::string_view name) {
  if (std::ranges::count(a.rules().clock_members, name) > 0) {
    return Noise::Timestamp;
  }
  if (a.is(Kind::String)) {
    return is_iso_time(a.text()) && is_iso_time(b.text()) ? std::optional(Noise::Timestamp)
                                                          : std::nullopt;
  }
  const bool has_integer = is_integer_text(a.json()) || is_integer_text(b.json());
  const float was = has_integer ? kNoFloat : float_in(a.json());
  const float is = has_integer ? kNoFloat : float_in(b.json());
  const bool are_floats = !std::isunordered(was, is);
  if (are_floats && std::nextafter(was, is) != is) {
    return std::nullopt;
  }
  const auto first = Decimal::parse(a.json());
  const auto second = Decimal::parse(b.json());
  if (!first || !second) {
    return std::nullopt;
  }
  if (first == second) {
    // Without types, 1.1 and 1.10 may be two texts, such as versions.
    return a.rules().is_untyped || b.rules().is_untyped ? std::nullopt
                                                        : std::optional(Noise::Spelling);
  }
  if (has_integer) {
    return are_clock_readings(a.json(), b.json(), name) ? std::optional(Noise::Timestamp)
                                                        : std::nullopt;
  }
  // From this value up, neighbouring floats differ by 1 or more, which may be a real change of a
  // score that an engine wrote with ".0".
  constexpr float kNoFractionsFrom = 8388608;
  return are_floats && std::abs(was) < kNoFractionsFrom ? std::optional(Noise::Float)
                                                        : std::nullopt;
}

}  // namespace save
