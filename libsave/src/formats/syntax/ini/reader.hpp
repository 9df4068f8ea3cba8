// Reads the lines and values of an INI file. Text has no escapes: a backslash stands for itself.
#pragma once

#include <cstdint>
#include <string_view>

#include "formats/syntax/settings/outline.hpp"

namespace save::ini {

/// How a value is written. This is its Node::type.
enum Style : std::uint8_t { kBare = 1, kQuoted, kCapitalized };

/// GameMaker and Unreal write a real number with this many digits after its point.
inline constexpr std::size_t kDecimals = 6;

/// How many digits follow the point, or 0 if the text is not a decimal number with a point.
std::size_t decimals_of(std::string_view text);
/// Where the quote that opens `text` closes, or npos.
std::size_t closing_quote(std::string_view text);

Result<settings::Outline> read_outline(const Bytes& text);

}  // namespace save::ini
