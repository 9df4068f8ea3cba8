#include "tree/schema/values.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>

#include "base/decimal.hpp"
#include "base/hash.hpp"
#include "base/strings.hpp"

namespace save::schema {
namespace {

// Equal for two values of one tree for which equivalent() holds.
std::uint64_t equivalence_hash(Value value) {
  const auto kind = static_cast<std::uint64_t>(value.kind());
  if (const auto number = value.is(Kind::Number) ? Decimal::parse(value.json()) : std::nullopt) {
    return hash_bytes(number->digits, static_cast<std::uint64_t>(number->exponent)) +
           (number->negative ? 1 : 0);
  }
  if (!value.is_container()) {
    return hash_bytes(value.text(), kind);
  }
  std::uint64_t hash = kind;
  for (const Value child : value) {
    hash = value.is(Kind::Object) ? hash + hash_bytes(child.name(), equivalence_hash(child))
                                  : hash_bytes(std::to_string(hash), equivalence_hash(child));
  }
  return hash;
}

}  // namespace

std::partial_ordering compare_numbers(std::string_view a, std::string_view b) {
  const std::partial_ordering rough = to_double(a) <=> to_double(b);
  const std::optional<Decimal> x = std::is_eq(rough) ? Decimal::parse(a) : std::nullopt;
  const std::optional<Decimal> y = x ? Decimal::parse(b) : std::nullopt;
  if (!y || !is_integer_text(a) || y->exponent < 0) {
    return rough;
  }
  // Equal doubles have one sign, unless both are zero.
  const auto magnitude = [](const Decimal& number) {
    return std::tuple(static_cast<std::int64_t>(number.digits.size()) + number.exponent,
                      number.digits);
  };
  return x->negative ? magnitude(*y) <=> magnitude(*x) : magnitude(*x) <=> magnitude(*y);
}

bool is_multiple(std::string_view number, std::string_view divisor) {
  // A divisor below 2^64 has fewer than 64 factors of 2 or of 5, so further zeros change nothing.
  constexpr std::int64_t kMostZeros = 64;
  const std::optional<Decimal> value = Decimal::parse(number);
  const Decimal unit = *Decimal::parse(divisor);
  if (!value || value->digits.empty() || value->exponent < unit.exponent) {
    return value && value->digits.empty();
  }
  const auto zeros =
      static_cast<std::size_t>(std::min(value->exponent - unit.exponent, kMostZeros));
  const std::uint64_t modulus = *parse_integer<std::uint64_t>(unit.digits);
  std::uint64_t rest = 0;
  for (const char digit : value->digits + std::string(zeros, '0')) {
    rest = (rest * 10 + static_cast<std::uint64_t>(digit - '0')) % modulus;
  }
  return rest == 0;
}

std::vector<std::pair<std::size_t, std::size_t>> find_repeats(std::span<const Value> items) {
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> by_hash;
  std::vector<std::pair<std::size_t, std::size_t>> repeats;
  for (std::size_t i = 0; i < items.size(); ++i) {
    std::vector<std::size_t>& earlier = by_hash[equivalence_hash(items[i])];
    const auto first = std::ranges::find_if(
        earlier, [&](std::size_t each) { return equivalent(items[each], items[i]); });
    if (first == earlier.end()) {
      earlier.push_back(i);
    } else {
      repeats.emplace_back(*first, i);
    }
  }
  return repeats;
}

}  // namespace save::schema
