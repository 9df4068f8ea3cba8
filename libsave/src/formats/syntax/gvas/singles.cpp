#include "formats/syntax/gvas/singles.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <optional>

#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "tree/json/json_reader.hpp"

namespace save::gvas {
namespace {

constexpr std::size_t kMostDigits = 32;

char* room_in(std::string& buffer) {
  if (buffer.size() < kMostDigits) {
    buffer.resize(kMostDigits);
  }
  return buffer.data();
}

bool is_signed(Layout layout) {
  return layout >= Layout::Int8 && layout <= Layout::Ticks;
}

// The engine prints a GUID as four numbers, each with its highest byte first.
std::string with_words_reversed(std::string bytes) {
  for (auto word = bytes.begin(); bytes.end() - word >= 4; word += 4) {
    std::reverse(word, word + 4);
  }
  return bytes;
}

Single read_guid(Cursor& in, std::string& buffer) {
  constexpr std::string_view kUpperHex = "0123456789ABCDEF";
  char* const first = room_in(buffer);
  char* last = first;
  for (int words = 0; words < 4; ++words) {
    std::uint32_t word = in.u32();
    for (int digits = 0; digits < 8; ++digits, word <<= 4U) {
      *last++ = kUpperHex[word >> 28U];
    }
  }
  return {Kind::String, {first, last}};
}

Single read_integer(Cursor& in, Layout layout, std::string& buffer) {
  const std::size_t size = info_of(layout).size;
  const std::uint64_t bits = size == 4 ? in.u32() : in.number(size);
  const std::size_t unused = 64 - 8 * size;
  char* const first = room_in(buffer);
  char* const last = first + kMostDigits;
  const auto written =
      is_signed(layout)
          ? std::to_chars(first, last, static_cast<std::int64_t>(bits << unused) >> unused)
          : std::to_chars(first, last, bits);
  return {Kind::Number, {first, written.ptr}};
}

// A number of ordinary size gets the text that float_json() would give, with no allocation.
template <class Float, class Bits>
Single float_single(Bits bits, std::string& buffer) {
  const auto value = std::bit_cast<Float>(bits);
  if (const double size = std::abs(value); size == 0 || (size > 1e-3 && size < 1e6)) {
    char* const first = room_in(buffer);
    // Many are whole, such as a scale of 1, and an integer is far quicker to print.
    const auto whole = static_cast<std::int32_t>(value);
    char* last =
        std::bit_cast<Bits>(static_cast<Float>(whole)) == bits
            ? std::to_chars(first, first + kMostDigits, whole).ptr
            : std::to_chars(first, first + kMostDigits, value, std::chars_format::fixed).ptr;
    last = std::find(first, last, '.') == last ? std::copy_n(".0", 2, last) : last;
    return {Kind::Number, {first, last}};
  }
  buffer = float_json(bits, sizeof bits);
  return buffer.starts_with('"')
             ? Single{Kind::String, std::string_view(buffer).substr(1, buffer.size() - 2)}
             : Single{Kind::Number, buffer};
}

std::optional<std::uint64_t> integer_bits(std::string_view digits, Layout layout) {
  digits.remove_suffix(digits.ends_with(".0") ? 2 : 0);
  const std::size_t unused = 64 - 8 * info_of(layout).size;
  if (!is_signed(layout)) {
    const auto number = parse_integer<std::uint64_t>(digits);
    return number && *number << unused >> unused == *number ? number : std::nullopt;
  }
  const auto number = parse_integer<std::int64_t>(digits);
  const auto bits = static_cast<std::uint64_t>(number.value_or(0));
  return number && static_cast<std::int64_t>(bits << unused) >> unused == *number
             ? std::optional(bits)
             : std::nullopt;
}

Result<void> append_float(std::string& out, Value next, Layout layout) {
  const std::size_t size = info_of(layout).size;
  const std::string text = next.text();
  if (!next.is(Kind::Number) && !text.starts_with("NaN:")) {
    return cannot_hold(layout, next);
  }
  if (const auto bits = exact_float_bits(text, size)) {
    append_number(out, *bits, size);
    return {};
  }
  const auto nearest = float_bits(text, size);
  return cannot_hold(layout, next, nearest ? "; the nearest is " + float_json(*nearest, size) : "");
}

Result<void> append_hex(std::string& out, Value next, Layout layout) {
  const std::size_t size = info_of(layout).size;
  const auto bytes = next.is(Kind::String) ? from_hex(next.text()) : std::nullopt;
  if (!bytes || (size != 0 && bytes->size() != size)) {
    return cannot_hold(
        layout, next,
        size == 0 ? "; write them in hex" : fmt::format("; write {} hex digits", 2 * size));
  }
  append_number(out, bytes->size(), layout == Layout::Bytes ? 4 : 0);
  out += layout == Layout::Guid ? with_words_reversed(*bytes) : *bytes;
  return {};
}

}  // namespace

Single read_single(Cursor& in, Layout layout, std::string& buffer) {
  if (is_string(layout)) {
    return {Kind::String, in.text().decoded(buffer)};
  }
  if (layout >= Layout::Int8 && layout <= Layout::UInt64) {
    return read_integer(in, layout, buffer);
  }
  const std::size_t size = info_of(layout).size;
  switch (layout) {
    case Layout::Bool: {
      const std::uint64_t byte = in.number(1);
      if (byte > 1) {
        in.fail();
      }
      return {Kind::Bool, byte != 0 ? "true" : "false"};
    }
    case Layout::Float: return float_single<float>(in.u32(), buffer);
    case Layout::Double: return float_single<double>(in.u64(), buffer);
    case Layout::Guid: return read_guid(in, buffer);
    default: return {Kind::String, buffer = to_hex(in.take(size == 0 ? in.left() : size))};
  }
}

Error cannot_hold(Layout layout, Value next, std::string_view advice) {
  return fail(ErrorCode::Refused, "it is stored as {}, which cannot hold {}{}",
              info_of(layout).name, shortened(next.json(), 60), advice);
}

Result<void> append_single(std::string& out, Value next, Layout layout) {
  if (layout == Layout::Raw) {
    return fail(ErrorCode::Refused,
                "its bytes are not read, so it can only be renamed, moved or removed");
  }
  if (layout == Layout::Float || layout == Layout::Double) {
    return append_float(out, next, layout);
  }
  if (layout >= Layout::Guid) {
    return append_hex(out, next, layout);
  }
  if (is_string(layout)) {
    if (!next.is(Kind::String)) {
      return cannot_hold(layout, next);
    }
    append_text(out, next.text());
    return {};
  }
  std::optional<std::uint64_t> bits;
  if (layout == Layout::Bool && next.is(Kind::Bool)) {
    bits = next.json() == "true" ? 1U : 0U;
  } else if (layout != Layout::Bool && next.is(Kind::Number)) {
    bits = integer_bits(next.json(), layout);
  }
  if (!bits) {
    return cannot_hold(layout, next);
  }
  append_number(out, *bits, info_of(layout).size);
  return {};
}

Result<void> append_key(std::string& out, std::string_view name, Layout layout) {
  Result<Tree> key = read_json(std::string(name));
  if (layout >= Layout::Str || !key) {
    key = read_json(quote(name));
  }
  SAVE_CHECK(key);
  const Result<void> appended = append_single(out, key->root(), layout);
  return appended ? appended : within("the key", appended.error());
}

}  // namespace save::gvas
