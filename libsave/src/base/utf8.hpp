// UTF-8 as saves hold it: possibly with a BOM, stray bytes and halves of surrogate pairs.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace save {

inline constexpr std::string_view kBom = "\xEF\xBB\xBF";

inline std::string_view without_bom(std::string_view text) {
  return text.starts_with(kBom) ? text.substr(kBom.size()) : text;
}

inline bool is_continuation(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

inline bool is_surrogate(char32_t code) {
  return code >= 0xD800 && code <= 0xDFFF;
}

struct Character {
  char32_t code;     ///< If `stray` is set, the value of the byte.
  std::size_t size;  ///< In bytes.
  /// The byte is not valid UTF-8. A surrogate encoded in three bytes does not count as stray.
  bool stray;
};

/// The first character of `text`, which must not be empty.
Character first_character(std::string_view text);
/// Encodes a surrogate like any other code point, so that a lone one survives.
void append_utf8(std::string& out, char32_t code);
/// The offset of the first stray byte or surrogate, or npos.
std::size_t find_not_utf8(std::string_view text);
inline bool is_utf8(std::string_view text) {
  return find_not_utf8(text) == std::string_view::npos;
}
/// UTF-8 with no zero byte: what any store can hold as a string.
inline bool is_text(std::string_view bytes) {
  return bytes.find('\0') == std::string_view::npos && is_utf8(bytes);
}
std::size_t count_characters(std::string_view text);
/// `text`, or its first characters and "…" if it has more than `limit`.
std::string shortened(std::string_view text, std::size_t limit);

}  // namespace save
