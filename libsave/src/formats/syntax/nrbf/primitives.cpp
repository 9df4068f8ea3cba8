#include "formats/syntax/nrbf/primitives.hpp"

#include <algorithm>
#include <chrono>
#include <optional>

#include "base/binary.hpp"
#include "base/decimal.hpp"
#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace save::nrbf {
namespace {

constexpr std::array<std::string_view, 17> kSystemNames{
    "",      "Boolean", "Byte",   "Char",     "",         "Decimal", "Double", "Int16", "Int32",
    "Int64", "SByte",   "Single", "TimeSpan", "DateTime", "UInt16",  "UInt32", "UInt64"};
constexpr std::array<std::uint8_t, 17> kWidths{0, 1, 1, 0, 0, 0, 8, 2, 4, 8, 1, 4, 8, 8, 2, 4, 8};

// A DateTime counts ticks from the year 1 in its low bits. The two highest give its kind.
constexpr unsigned kTickBits = 62;
constexpr std::uint64_t kTickMask = (std::uint64_t{1} << kTickBits) - 1;
constexpr std::uint64_t kLastTick = 3'155'378'975'999'999'999;
constexpr std::uint64_t kTicksInSecond = 10'000'000;
constexpr std::uint64_t kSecondsInDay = 86'400;
constexpr std::int64_t kDaysBefore1970 = 719'162;
constexpr std::array<std::string_view, 4> kTimeKinds{"", "Z", " local", " local DST"};

std::string time_text(std::uint64_t bits) {
  const std::uint64_t ticks = bits & kTickMask;
  const std::uint64_t seconds = ticks / kTicksInSecond;
  const std::chrono::year_month_day date(std::chrono::sys_days(
      std::chrono::days(static_cast<std::int64_t>(seconds / kSecondsInDay) - kDaysBefore1970)));
  const std::uint64_t fraction = ticks % kTicksInSecond;
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}{}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     seconds / 3600 % 24, seconds / 60 % 60, seconds % 60,
                     fraction == 0 ? "" : fmt::format(".{:07}", fraction),
                     kTimeKinds[bits >> kTickBits]);
}

std::optional<std::uint64_t> time_bits(std::string_view text) {
  const auto field = [&](std::size_t at, std::size_t size) {
    return parse_integer<unsigned>(text.substr(std::min(at, text.size()), size)).value_or(0);
  };
  const std::chrono::year_month_day date{std::chrono::year(static_cast<int>(field(0, 4))),
                                         std::chrono::month(field(5, 2)),
                                         std::chrono::day(field(8, 2))};
  if (!date.ok() || field(0, 4) == 0) {
    return std::nullopt;
  }
  const auto days = static_cast<std::uint64_t>(
      std::chrono::sys_days(date).time_since_epoch().count() + kDaysBefore1970);
  const std::uint64_t seconds =
      ((days * 24 + field(11, 2)) * 60 + field(14, 2)) * 60 + field(17, 2);
  const std::uint64_t ticks = seconds * kTicksInSecond + field(20, 7);
  for (std::uint64_t kind = 0; kind < kTimeKinds.size() && ticks <= kLastTick; ++kind) {
    if (time_text(kind << kTickBits | ticks) == text) {
      return kind << kTickBits | ticks;
    }
  }
  return std::nullopt;
}

// A decimal is a whole number below 2^96, with its point moved by at most 28 places.
bool is_decimal(std::string_view text) {
  constexpr std::string_view kLargest = "79228162514264337593543950335";
  text.remove_prefix(text.starts_with('-') ? 1 : 0);
  const bool ends_well = !text.ends_with('.');
  const std::string_view whole = take_until(text, '.');
  const std::string digits = std::string(whole).append(text);
  return ends_well && !whole.empty() && (whole == "0" || whole[0] != '0') &&
         std::ranges::all_of(digits, is_digit) &&
         (digits.size() < kLargest.size() ||
          (digits.size() == kLargest.size() && digits <= kLargest));
}

bool has_sign(Type type) {
  return type == Type::SByte || type == Type::TimeSpan ||
         (type >= Type::Int16 && type <= Type::Int64);
}

std::optional<std::uint64_t> integer_bits(Type type, std::string_view digits) {
  digits.remove_suffix(digits.ends_with(".0") ? 2 : 0);
  const std::size_t size = 8 * width_of(type);
  if (!has_sign(type)) {
    const auto number = parse_integer<std::uint64_t>(digits);
    return number && (size == 64 || *number >> size == 0) ? number : std::nullopt;
  }
  const auto number = parse_integer<std::int64_t>(digits);
  const auto bits = static_cast<std::uint64_t>(number.value_or(0));
  return number && (*number < 0 ? ~bits : bits) >> (size - 1) == 0 ? std::optional(bits)
                                                                   : std::nullopt;
}

}  // namespace

Type primitive_named(std::string_view name) {
  constexpr std::string_view kSystem = "System.";
  for (std::size_t code = 0; code < kSystemNames.size(); ++code) {
    if (!kSystemNames[code].empty() &&
        (name.starts_with(kSystem) ? name.substr(kSystem.size()) == kSystemNames[code]
                                   : name == kTypeNames[code])) {
      return static_cast<Type>(code);
    }
  }
  return Type::None;
}

std::size_t width_of(Type type) {
  return kWidths[static_cast<std::size_t>(type)];
}

bool is_valid(Type type, std::string_view data) {
  switch (type) {
    case Type::Bool: return ByteReader(data).number(1) <= 1;
    case Type::Char: return data.size() <= 3 && is_utf8(data) && count_characters(data) == 1;
    case Type::Decimal: return is_decimal(data);
    case Type::DateTime: return (ByteReader(data).number(8) & kTickMask) <= kLastTick;
    default: return true;
  }
}

std::string primitive_json(Type type, std::string_view data) {
  const std::uint64_t bits = ByteReader(data).number(width_of(type));
  switch (type) {
    case Type::Bool: return bits == 0 ? "false" : "true";
    case Type::Char: return quote(data);
    case Type::Decimal: return std::string(data);
    case Type::DateTime: return quote(time_text(bits));
    case Type::Single:
    case Type::Double: return float_json(bits, data.size());
    default: break;
  }
  const std::size_t unused = 64 - 8 * data.size();
  return has_sign(type) ? std::to_string(static_cast<std::int64_t>(bits << unused) >> unused)
                        : std::to_string(bits);
}

Result<std::string> primitive_data(Type type, Value json) {
  const std::string text = json.text();
  std::optional<std::uint64_t> bits;
  std::string advice;
  if (type == Type::Char || type == Type::Decimal) {
    if (json.is(type == Type::Char ? Kind::String : Kind::Number) && is_valid(type, text)) {
      return text;
    }
  } else if (type == Type::Bool) {
    if (json.is(Kind::Bool)) {
      bits = text == "true" ? 1U : 0U;
    }
  } else if (type == Type::DateTime) {
    bits = time_bits(text);
    advice = "; write it as 2026-01-02T03:04:05, with no decimals or seven";
  } else if (type != Type::Single && type != Type::Double) {
    bits = integer_bits(type, json.json());
  } else if (json.is(Kind::Number) || text.starts_with("NaN:")) {
    bits = exact_float_bits(text, width_of(type));
    if (const auto nearest = float_bits(text, width_of(type))) {
      advice = "; the nearest is " + float_json(*nearest, width_of(type));
    }
  }
  if (!bits) {
    return cannot_hold(name_of(type), json, advice);
  }
  std::string data;
  append_number(data, *bits, width_of(type));
  return data;
}

Type inferred_type(Value json) {
  if (json.is(Kind::Bool)) {
    return Type::Bool;
  }
  if (is_integer_text(json.json())) {
    return integer_bits(Type::Int32, json.json()) ? Type::Int32 : Type::Int64;
  }
  return exact_float_bits(json.json(), 4) ? Type::Single : Type::Double;
}

Error cannot_hold(std::string_view type, Value json, std::string_view advice) {
  return fail(ErrorCode::Refused, "it is stored as {}, which cannot hold {}{}",
              shortened(type, 200), shortened(json.json(), 60), advice);
}

}  // namespace save::nrbf
