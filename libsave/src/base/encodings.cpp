#include "base/encodings.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/strings.hpp"

namespace save {
namespace {

constexpr std::string_view kBase64 =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
// For each byte, one more than its value as a base64 digit, or 0.
constexpr auto kBase64Ranks = [] {
  std::array<std::uint8_t, 256> ranks{};
  for (std::size_t i = 0; i < kBase64.size(); ++i) {
    ranks[static_cast<unsigned char>(kBase64[i])] = static_cast<std::uint8_t>(i + 1);
  }
  return ranks;
}();

}  // namespace

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text;
  text.reserve(2 * bytes.size());
  for (const char c : bytes) {
    text += kDigits[static_cast<unsigned char>(c) / 16U];
    text += kDigits[static_cast<unsigned char>(c) % 16U];
  }
  return text;
}

std::optional<std::string> from_hex(std::string_view text) {
  std::string bytes;
  for (; text.size() >= 2; text.remove_prefix(2)) {
    const auto byte = parse_integer<unsigned>(text.substr(0, 2), 16);
    if (!byte) {
      return std::nullopt;
    }
    bytes += static_cast<char>(*byte);
  }
  return text.empty() ? std::optional(bytes) : std::nullopt;
}

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  char* out = text.data();
  for (std::size_t at = 0; at < bytes.size(); at += 3, out += 4) {
    const std::string_view group = bytes.substr(at, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      bits = (bits << 8U) | (i < group.size() ? static_cast<unsigned char>(group[i]) : 0U);
    }
    for (std::size_t i = 0; i <= group.size(); ++i) {
      out[i] = kBase64[(bits >> (18 - 6 * i)) % 64];
    }
  }
  return text;
}

std::optional<std::string> from_base64(std::string_view text) {
  std::string bytes(text.size() / 4 * 3 + 2, '\0');
  char* out = bytes.data();
  std::uint32_t bits = 0;
  std::size_t digits = 0;
  std::size_t padding = 0;
  for (const char c : text) {
    if (c == '=' || is_space(c)) {
      padding += c == '=' ? 1 : 0;
      continue;
    }
    const std::uint32_t rank = kBase64Ranks[static_cast<unsigned char>(c)];
    if (rank == 0 || padding > 0) {
      return std::nullopt;
    }
    bits = (bits << 6U) | (rank - 1);
    if (const std::size_t place = digits++ % 4; place > 0) {
      *out++ = static_cast<char>(bits >> (6 - 2 * place));
    }
  }
  bytes.resize(digits * 3 / 4);
  return padding <= 2 && (digits + padding) % 4 == 0 ? std::optional(std::move(bytes))
                                                     : std::nullopt;
}

std::string percent_encoded(std::string_view bytes, const std::function<bool(char)>& is_special) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string text;
  for (const char c : bytes) {
    if (const auto byte = static_cast<unsigned char>(c); is_special(c)) {
      text += {'%', kDigits[byte / 16U], kDigits[byte % 16U]};
    } else {
      text += c;
    }
  }
  return text;
}

std::string percent_decoded(std::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = text[i] == '%' && i + 2 < text.size()
                          ? parse_integer<unsigned>(text.substr(i + 1, 2), 16)
                          : std::nullopt;
    bytes += byte ? static_cast<char>(*byte) : text[i];
    i += byte ? 2U : 0U;
  }
  return bytes;
}

}  // namespace save
