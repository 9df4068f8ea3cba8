#include "formats/syntax/msgpack/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "base/strings.hpp"
#include "formats/syntax/big_endian.hpp"

namespace save::msgpack {
namespace {

// A range of first bytes that share a type. If the range has several, the byte itself holds the
// length or the number.
struct Form {
  Type type;
  std::uint8_t first;
  std::uint8_t last;
  std::size_t field;      // How many bytes after the first hold the length or the number.
  std::size_t fixed = 0;  // The length of an extension that does not state it.
};

// The forms of each type are in order of size.
constexpr std::array<Form, 36> kForms{{
    {Type::FixInt, 0x00, 0x7F, 0},        {Type::FixInt, 0xE0, 0xFF, 0},
    {Type::Map, 0x80, 0x8F, 0},           {Type::List, 0x90, 0x9F, 0},
    {Type::Text, 0xA0, 0xBF, 0},          {Type::Nil, 0xC0, 0xC0, 0},
    {Type::Invalid, 0xC1, 0xC1, 0},       {Type::Bool, 0xC2, 0xC3, 0},
    {Type::Extension, 0xD4, 0xD4, 0, 1},  {Type::Extension, 0xD5, 0xD5, 0, 2},
    {Type::Extension, 0xD6, 0xD6, 0, 4},  {Type::Extension, 0xD7, 0xD7, 0, 8},
    {Type::Extension, 0xD8, 0xD8, 0, 16}, {Type::Bytes, 0xC4, 0xC4, 1},
    {Type::Bytes, 0xC5, 0xC5, 2},         {Type::Bytes, 0xC6, 0xC6, 4},
    {Type::Extension, 0xC7, 0xC7, 1},     {Type::Extension, 0xC8, 0xC8, 2},
    {Type::Extension, 0xC9, 0xC9, 4},     {Type::Float32, 0xCA, 0xCA, 4},
    {Type::Float64, 0xCB, 0xCB, 8},       {Type::Uint8, 0xCC, 0xCC, 1},
    {Type::Uint16, 0xCD, 0xCD, 2},        {Type::Uint32, 0xCE, 0xCE, 4},
    {Type::Uint64, 0xCF, 0xCF, 8},        {Type::Int8, 0xD0, 0xD0, 1},
    {Type::Int16, 0xD1, 0xD1, 2},         {Type::Int32, 0xD2, 0xD2, 4},
    {Type::Int64, 0xD3, 0xD3, 8},         {Type::Text, 0xD9, 0xD9, 1},
    {Type::Text, 0xDA, 0xDA, 2},          {Type::Text, 0xDB, 0xDB, 4},
    {Type::List, 0xDC, 0xDC, 2},          {Type::List, 0xDD, 0xDD, 4},
    {Type::Map, 0xDE, 0xDE, 2},           {Type::Map, 0xDF, 0xDF, 4},
}};

const Form& form_of(char first) {
  static constexpr std::array<std::uint8_t, 256> kIndex = [] {
    std::array<std::uint8_t, 256> index{};
    for (std::size_t i = 0; i < kForms.size(); ++i) {
      std::fill(index.begin() + kForms[i].first, index.begin() + kForms[i].last + 1,
                static_cast<std::uint8_t>(i));
    }
    return index;
  }();
  return kForms[kIndex[static_cast<unsigned char>(first)]];
}

bool holds_length(const Form& form, std::uint64_t length) {
  return form.fixed != 0   ? length == form.fixed
         : form.field == 0 ? length <= std::uint64_t{form.last} - form.first
                           : length >> (8 * form.field) == 0;
}

// A save has less than 4 GiB, so the longest form holds any length.
const Form& shortest_form(Type type, std::uint64_t length) {
  return *std::ranges::find_if(kForms, [&](const Form& form) {
    return form.type == type && (form.field == 4 || holds_length(form, length));
  });
}

constexpr unsigned kSecondBits = 34;  // In the timestamp of 8 bytes.
constexpr std::int64_t kFirstSecond = -62'167'219'200;
constexpr std::int64_t kLastSecond = 253'402'300'799;

}  // namespace

std::optional<Token> read_token(std::string_view bytes) {
  if (bytes.empty() || bytes.size() <= form_of(bytes[0]).field) {
    return std::nullopt;
  }
  const Form& form = form_of(bytes[0]);
  Token token{form.type,
              form.field == 0 ? static_cast<unsigned char>(bytes[0]) - std::uint64_t{form.first}
                              : from_big_endian(bytes.substr(1, form.field)),
              {},
              1 + form.field};
  if (form.type == Type::FixInt && form.first != 0) {
    token.number -= 32;
  } else if (form.type >= Type::Int8 && form.type <= Type::Int32) {
    const std::size_t unused = 64 - 8 * form.field;
    token.number =
        static_cast<std::uint64_t>(static_cast<std::int64_t>(token.number << unused) >> unused);
  } else if (form.type >= Type::Text && form.type <= Type::Extension) {
    const std::size_t length = form.fixed != 0 ? form.fixed : token.number;
    const std::size_t start = token.size + (form.type == Type::Extension ? 1 : 0);
    if (start + length > bytes.size()) {
      return std::nullopt;
    }
    token.number = static_cast<unsigned char>(bytes[start - 1]);
    token.data = bytes.substr(start, length);
    token.size = start + length;
  }
  return token;
}

std::string header(Type type, std::uint64_t length, std::string_view like) {
  const Form* form = &shortest_form(type, length);
  if (const std::optional<Token> old = read_token(like); old && old->type == type) {
    const Form& own = form_of(like[0]);
    const std::uint64_t old_length = type >= Type::List ? old->number : old->data.size();
    form = &own != &shortest_form(type, old_length) && holds_length(own, length) ? &own : form;
  }
  const bool in_first = form->field == 0 && form->fixed == 0;
  return static_cast<char>(form->first + (in_first ? length : 0)) +
         to_big_endian(length, form->field);
}

std::optional<std::string> timestamp_text(std::string_view data) {
  if (data.size() != 4 && data.size() != 8 && data.size() != 12) {
    return std::nullopt;
  }
  const std::uint64_t last = from_big_endian(data.substr(data.size() == 12 ? 4 : 0));
  const std::uint64_t nanoseconds =
      data.size() == 12 ? from_big_endian(data.substr(0, 4)) : last >> kSecondBits;
  const auto seconds = static_cast<std::int64_t>(
      data.size() == 12 ? last : last % (std::uint64_t{1} << kSecondBits));
  if (nanoseconds > 999'999'999 || seconds < kFirstSecond || seconds > kLastSecond) {
    return std::nullopt;
  }
  const std::chrono::sys_seconds moment{std::chrono::seconds(seconds)};
  const auto midnight = std::chrono::floor<std::chrono::days>(moment);
  const std::chrono::year_month_day date(midnight);
  const std::chrono::hh_mm_ss time(moment - midnight);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     time.hours().count(), time.minutes().count(), time.seconds().count(),
                     nanoseconds == 0 ? "" : fmt::format(".{:09}", nanoseconds));
}

std::optional<std::string> timestamp_data(std::string_view text, std::size_t least_size) {
  const auto field = [&](std::size_t at, std::size_t size) {
    return parse_integer<unsigned>(text.substr(std::min(at, text.size()), size)).value_or(0);
  };
  const std::chrono::year_month_day date{std::chrono::year(static_cast<int>(field(0, 4))),
                                         std::chrono::month(field(5, 2)),
                                         std::chrono::day(field(8, 2))};
  if (!date.ok()) {
    return std::nullopt;
  }
  const std::chrono::sys_seconds midnight = std::chrono::sys_days(date);
  const auto seconds = static_cast<std::uint64_t>(
      midnight.time_since_epoch().count() + (std::int64_t{field(11, 2)} * 60 + field(14, 2)) * 60 +
      field(17, 2));
  const std::uint64_t nanoseconds = field(20, 9);
  const std::string data = seconds >> kSecondBits != 0 || least_size > 8
                               ? to_big_endian(nanoseconds, 4) + to_big_endian(seconds, 8)
                           : seconds >> 32U != 0 || nanoseconds != 0 || least_size > 4
                               ? to_big_endian(nanoseconds << kSecondBits | seconds, 8)
                               : to_big_endian(seconds, 4);
  return timestamp_text(data) == text ? std::optional(data) : std::nullopt;
}

}  // namespace save::msgpack
