#include "base/utf16.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace save {

std::optional<std::endian> utf16_order(std::string_view bytes) {
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    const std::string head = utf8_from_utf16(bytes.substr(0, 4), order);
    const std::string_view rest = without_bom(head);
    const bool is_ascii =
        std::ranges::all_of(rest, [](char c) { return is_printable_ascii(c) || is_space(c); });
    if (is_ascii && (rest.size() < head.size() || head.size() == 2)) {
      return order;
    }
  }
  return std::nullopt;
}

std::string as_utf8(std::string_view bytes) {
  const std::optional<std::endian> order = utf16_order(bytes);
  return order ? utf8_from_utf16(bytes, *order) : std::string(bytes);
}

std::string utf8_from_utf16(std::string_view bytes, std::endian order) {
  const std::size_t high = order == std::endian::big ? 0 : 1;
  const auto unit_at = [&](std::size_t at) -> char32_t {
    return at + 1 < bytes.size() ? static_cast<unsigned char>(bytes[at + high]) * 256U +
                                       static_cast<unsigned char>(bytes[at + 1 - high])
                                 : 0;
  };
  std::string text;
  text.reserve(bytes.size() / 2);
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit_at(at);
    if (code >> 10U == 0x36 && unit_at(at + 2) >> 10U == 0x37) {
      at += 2;
      code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit_at(at) & 0x3FFU);
    }
    append_utf8(text, code);
  }
  return text;
}

std::string utf16_from_utf8(std::string_view text, std::endian order) {
  std::string bytes;
  bytes.reserve(2 * text.size());
  const auto append = [&](char32_t unit) {
    bytes += static_cast<char>(order == std::endian::big ? unit >> 8U : unit);
    bytes += static_cast<char>(order == std::endian::big ? unit : unit >> 8U);
  };
  while (!text.empty()) {
    const Character next = first_character(text);
    text.remove_prefix(next.size);
    if (next.code >= 0x10000) {
      append(0xD800 + ((next.code - 0x10000) >> 10U));
    }
    append(next.code >= 0x10000 ? 0xDC00 + (next.code & 0x3FFU) : next.code);
  }
  return bytes;
}

}  // namespace save
