// Exact arithmetic on the text of JSON numbers, so that no digit is lost to a double.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace save {

/// digits × 10^exponent, with no zero at either end of `digits`. Zero has no digits and no sign.
struct Decimal {
  /// Returns none for NaN, the infinities, and an exponent that does not fit in 32 bits.
  static std::optional<Decimal> parse(std::string_view number);

  friend bool operator==(const Decimal&, const Decimal&) = default;

  bool negative = false;
  std::string digits;
  std::int64_t exponent = 0;
};

/// Whether a number is written with digits alone, and so without a point or an exponent.
bool is_integer_text(std::string_view number);
/// The nearest double, also for NaN, the infinities and numbers out of range.
double to_double(std::string_view number);
/// Whether two numbers have the same value, however they are written.
bool same_number(std::string_view a, std::string_view b);
/// Whether |a - b| <= tolerance.
bool within_tolerance(const Decimal& a, const Decimal& b, const Decimal& tolerance);

}  // namespace save
