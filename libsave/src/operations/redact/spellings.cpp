#include "operations/redact/spellings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/binary.hpp"
#include "base/encodings.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "base/utf16.hpp"
#include "formats/wrappers/envelope.hpp"
#include "operations/redact/forms.hpp"

namespace save::redaction {
namespace {

std::string in_ascii_json(std::string_view value) {
  const std::string units = utf16_from_utf8(escape(value), std::endian::little);
  std::string spelled;
  for (ByteReader reader(units); !reader.rest().empty();) {
    const std::uint64_t unit = reader.number(2);
    spelled +=
        unit < 0x80 ? std::string(1, static_cast<char>(unit)) : fmt::format("\\u{:04x}", unit);
  }
  return spelled;
}

template <bool QuotesToo>
std::string in_markup(std::string_view value) {
  std::string spelled;
  for (const char c : value) {
    spelled += c == '&'                 ? "&amp;"
               : c == '<'               ? "&lt;"
               : c == '>'               ? "&gt;"
               : c == '"' && QuotesToo  ? "&quot;"
               : c == '\'' && QuotesToo ? "&apos;"
                                        : std::string(1, c);
  }
  return spelled;
}

std::string in_url(std::string_view value) {
  return percent_encoded(value, [](char c) {
    return !is_letter(c) && !is_digit(c) && c != '.' && c != '-' && c != '_' && c != '~';
  });
}

// The last zero byte is dropped, so that ASCII text also matches in big-endian UTF-16.
std::string in_utf16(std::string_view value) {
  std::string units = utf16_from_utf8(value, std::endian::little);
  if (units.ends_with('\0')) {
    units.pop_back();
  }
  return units;
}

std::string in_eight_bytes(std::string_view value) {
  std::string bytes;
  if (is_steam_id(value)) {
    append_number(bytes, parse_integer<std::uint64_t>(value).value_or(0), 8);
  }
  return bytes;
}

constexpr std::array<Spelling, 7> kSpellings{
    escape, in_ascii_json, in_markup<false>, in_markup<true>, in_url, in_utf16, in_eight_bytes};

// Base64 is accepted only if it encodes back to the same text, so that redaction changes nothing
// else in it.
std::optional<Decoded> decode_text(std::string_view text) {
  constexpr std::size_t kShortest = 8;
  if (text.size() < kShortest || text.size() % 2 != 0) {
    return std::nullopt;
  }
  if (auto bytes = from_hex(text)) {
    const bool has_capitals = holds_any_of(text, "ABCDEF");
    return Decoded{std::move(*bytes), [has_capitals](std::string_view other) {
                     std::string hex = to_hex(other);
                     for (char& c : hex) {
                       c = has_capitals && is_letter(c) ? static_cast<char>(c - 'a' + 'A') : c;
                     }
                     return Result<std::string>(std::move(hex));
                   }};
  }
  if (auto bytes = from_base64(text); bytes && to_base64(*bytes) == text) {
    return Decoded{std::move(*bytes),
                   [](std::string_view other) { return Result<std::string>(to_base64(other)); }};
  }
  return std::nullopt;
}

}  // namespace

std::span<const Spelling> other_spellings() {
  return kSpellings;
}

std::optional<Decoded> decode(std::string_view text) {
  constexpr std::size_t kShortestPacked = 20;
  constexpr std::size_t kMostGrowth = 1100;  // Just above what deflate can reach.
  std::optional<Decoded> plain = decode_text(text);
  if (!plain || plain->bytes.size() < kShortestPacked) {
    return plain;
  }
  const Result<Envelope> envelope = Envelope::open(
      plain->bytes, {.max_size = std::min(kMostGrowth * plain->bytes.size(), kDefaultMaxSize)});
  if (!envelope || envelope->layers.empty() || envelope->flaw != UnwrappedLayer::Flaw::None) {
    return plain;
  }
  return Decoded{
      std::string(envelope->content.view()),
      [layers = *envelope, outer = plain->encode](std::string_view other) -> Result<std::string> {
        SAVE_TRY(packed, layers.wrap(std::string(other)));
        return outer(packed.view());
      }};
}

}  // namespace save::redaction
