#include "base/decimal.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <vector>

#include "base/strings.hpp"

namespace save {

std::optional<Decimal> Decimal::parse(std::string_view number) {
  Decimal out;
  out.negative = number.starts_with('-');
  number.remove_prefix(out.negative ? 1 : 0);
  if (number.empty() || !is_digit(number[0])) {
    return std::nullopt;
  }
  if (const std::size_t e = std::min(number.find('e'), number.find('E'));
      e != std::string_view::npos) {
    const auto exponent =
        parse_integer<std::int32_t>(number.substr(e + (number[e + 1] == '+' ? 2 : 1)));
    if (!exponent) {
      return std::nullopt;
    }
    out.exponent = *exponent;
    number = number.substr(0, e);
  }
  out.digits = number;
  if (const std::size_t point = number.find('.'); point != std::string_view::npos) {
    out.digits.erase(point, 1);
    out.exponent -= static_cast<std::int64_t>(out.digits.size() - point);
  }
  const std::size_t last = out.digits.find_last_not_of('0');
  if (last == std::string::npos) {
    return Decimal{};
  }
  out.exponent += static_cast<std::int64_t>(out.digits.size() - last - 1);
  out.digits.resize(last + 1);
  out.digits.erase(0, out.digits.find_first_not_of('0'));
  return out;
}

double to_double(std::string_view number) {
  double value = 0;
  if (std::from_chars(number.data(), number.data() + number.size(), value).ec == std::errc{}) {
    return value;
  }
  const std::optional<Decimal> exact = Decimal::parse(number);
  const bool tiny = exact ? exact->exponent + static_cast<std::int64_t>(exact->digits.size()) < 0
                          : number.find('-', 1) != std::string_view::npos;
  return (number.starts_with('-') ? -1 : 1) * (tiny ? 0 : std::numeric_limits<double>::infinity());
}

bool is_integer_text(std::string_view number) {
  return std::ranges::all_of(number.substr(number.starts_with('-') ? 1 : 0), is_digit);
}

bool same_number(std::string_view a, std::string_view b) {
  if (a == b) {
    return true;
  }
  const auto first = Decimal::parse(a);
  return first && first == Decimal::parse(b);
}

bool within_tolerance(const Decimal& a, const Decimal& b, const Decimal& tolerance) {
  // This is wide enough for any three doubles. Numbers that need more are treated as different.
  constexpr std::int64_t kMostColumns = 2000;
  const std::array terms{&tolerance, &a, &b};
  std::int64_t low = 0;
  std::int64_t high = 0;
  for (const Decimal* term : terms) {
    low = std::min(low, term->exponent);
    high = std::max(high, term->exponent + static_cast<std::int64_t>(term->digits.size()));
  }
  if (high - low > kMostColumns) {
    return false;
  }
  // Adds the terms column by column. The sum is negative exactly when the last carry is.
  const auto not_negative = [&](std::array<int, 3> signs) {
    std::vector<int> columns(static_cast<std::size_t>(high - low));
    for (std::size_t t = 0; t < terms.size(); ++t) {
      auto column = static_cast<std::size_t>(terms[t]->exponent - low) + terms[t]->digits.size();
      for (const char digit : terms[t]->digits) {
        columns[--column] += (terms[t]->negative ? -signs[t] : signs[t]) * (digit - '0');
      }
    }
    int carry = 0;
    for (const int column : columns) {
      carry = (column + carry + 100) / 10 - 10;  // Rounds down, also below zero.
    }
    return carry >= 0;
  };
  return not_negative({1, 1, -1}) && not_negative({1, -1, 1});
}

}  // namespace save
