#include "base/utf8.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "base/simd_scan.hpp"
#include "base/strings.hpp"
#include "save/text.hpp"

namespace save {
namespace {

// Characters that move the cursor, start an escape sequence, reorder a line or cannot be seen.
bool is_unsafe(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code <= 0x9F) || code == 0x061C || code == 0x200B ||
         code == 0x200E || code == 0x200F || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069) || code == 0xFEFF;
}

std::string escaped(std::string_view text, bool escape_unsafe) {
  std::string out;
  out.reserve(text.size());
  while (!text.empty()) {
    const auto plain = std::ranges::find_if_not(text, is_printable_ascii);
    out += std::string_view(text.begin(), plain);
    text = {plain, text.end()};
    if (text.empty()) {
      break;
    }
    const Character next = first_character(text);
    if (next.stray) {
      out += fmt::format("\\x{:02x}", static_cast<unsigned>(next.code));
    } else if (is_surrogate(next.code) || (escape_unsafe && is_unsafe(next.code))) {
      out += fmt::format("\\u{:04x}", static_cast<unsigned>(next.code));
    } else {
      out += text.substr(0, next.size);
    }
    text.remove_prefix(next.size);
  }
  return out;
}

}  // namespace

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) {
    return {lead, 1, false};
  }
  const Character stray{lead, 1, true};
  const std::size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < size) {
    return stray;
  }
  char32_t code = lead & (0x7FU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if (!is_continuation(byte)) {
      return stray;
    }
    code = (code << 6U) | (static_cast<unsigned char>(byte) & 0x3FU);
  }
  constexpr std::array<char32_t, 5> kSmallest{0, 0, 0x80, 0x800, 0x10000};
  return code < kSmallest[size] || code > 0x10FFFF ? stray : Character{code, size, false};
}

void append_utf8(std::string& out, char32_t code) {
  if (code < 0x80) {
    out += static_cast<char>(code);
    return;
  }
  const unsigned tail = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out += static_cast<char>((0xFF80U >> tail) | (code >> (6 * tail)));
  for (unsigned left = tail; left > 0; --left) {
    out += static_cast<char>(0x80U | ((code >> (6 * (left - 1))) & 0x3FU));
  }
}

std::size_t find_not_utf8(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    std::uint64_t eight = 0x80;
    if (text.size() - at >= sizeof(eight)) {
      std::memcpy(&eight, text.data() + at, sizeof(eight));
    }
    if ((eight & 0x8080808080808080U) == 0) {
      at += sizeof(eight);
      at += plain_run(text.substr(at));
      continue;
    }
    const Character next = first_character(text.substr(at));
    if (next.stray || is_surrogate(next.code)) {
      return at;
    }
    at += next.size;
  }
  return std::string_view::npos;
}

std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_continuation));
}

std::string shortened(std::string_view text, std::size_t limit) {
  std::size_t end = 0;
  for (std::size_t taken = 0; taken < limit && end < text.size(); ++taken) {
    end += first_character(text.substr(end)).size;
  }
  return end == text.size() ? std::string(text) : std::string(text.substr(0, end)) + "…";
}

std::string printable(std::string_view text) {
  return escaped(text, true);
}

std::string valid_utf8(std::string_view text) {
  return is_utf8(text) ? std::string(text) : escaped(text, false);
}

}  // namespace save
