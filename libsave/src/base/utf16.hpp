// UTF-16 to UTF-8 and back, with nothing lost: half of a surrogate pair stays as it is.
#pragma once

#include <bit>
#include <optional>
#include <string>
#include <string_view>

namespace save {

/// Detects the byte order from a BOM, or else from two first characters that are ASCII. None for
/// anything else.
std::optional<std::endian> utf16_order(std::string_view bytes);
/// A text file as UTF-8, however an editor saved it.
std::string as_utf8(std::string_view bytes);

/// An odd last byte is left out. A BOM is a character like any other.
std::string utf8_from_utf16(std::string_view bytes, std::endian order);
/// A byte that is not valid UTF-8 becomes the code point with the same value.
std::string utf16_from_utf8(std::string_view text, std::endian order);

}  // namespace save
