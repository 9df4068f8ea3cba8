// UTF-16 to UTF-8 and back, with nothing lost: half of a surrogate pair stays as it is.
#pragma once

#include <bit>
#include <string>
#include <string_view>

namespace save {

/// An odd last byte is left out. A BOM is a character like any other.
std::string utf8_from_utf16(std::string_view bytes, std::endian order);
/// A stray byte becomes the code point of its value.
std::string utf16_from_utf8(std::string_view text, std::endian order);

}  // namespace save
