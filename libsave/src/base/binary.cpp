#include "base/binary.hpp"

#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <cmath>

#include "base/decimal.hpp"
#include "base/strings.hpp"

namespace save {
namespace {

constexpr std::string_view kOddNan = "NaN:";

std::uint64_t usual_nan(std::size_t size) {
  return size == 4 ? 0xFFC00000U : 0xFFF8000000000000U;
}

template <class Float, class Bits>
std::optional<std::uint64_t> parse_float(std::string_view text) {
  Float value{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || stop != text.data() + text.size()) {
    return std::nullopt;
  }
  return std::bit_cast<Bits>(value);
}

}  // namespace

void append_number(std::string& out, std::uint64_t value, std::size_t size) {
  for (; size > 0; --size, value >>= 8U) {
    out += static_cast<char>(value);
  }
}

std::string float_json(std::uint64_t bits, std::size_t size) {
  const auto single = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  const double value = size == 4 ? static_cast<double>(single) : std::bit_cast<double>(bits);
  if (std::isnan(value)) {
    return bits == usual_nan(size) ? "NaN" : fmt::format("\"{}{:x}\"", kOddNan, bits);
  }
  if (std::isinf(value)) {
    return value < 0 ? "-Infinity" : "Infinity";
  }
  const std::string text = size == 4 ? fmt::format("{}", single) : fmt::format("{}", value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::optional<std::uint64_t> float_bits(std::string_view text, std::size_t size) {
  if (text == "NaN") {
    return usual_nan(size);
  }
  if (text.starts_with(kOddNan)) {
    const auto bits = parse_integer<std::uint64_t>(text.substr(kOddNan.size()), 16);
    return text.size() == kOddNan.size() + 2 * size ? bits : std::nullopt;
  }
  return size == 4 ? parse_float<float, std::uint32_t>(text)
                   : parse_float<double, std::uint64_t>(text);
}

std::optional<std::uint64_t> exact_float_bits(std::string_view text, std::size_t size) {
  const std::optional<std::uint64_t> bits = float_bits(text, size);
  if (!bits || text.starts_with(kOddNan) || same_number(text, float_json(*bits, size))) {
    return bits;
  }
  const auto widened = static_cast<double>(std::bit_cast<float>(static_cast<std::uint32_t>(*bits)));
  return size == 4 && float_bits(text, 8) == std::bit_cast<std::uint64_t>(widened) ? bits
                                                                                   : std::nullopt;
}

}  // namespace save
