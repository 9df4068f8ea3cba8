// Capitals in UTF-8 text. Both functions keep every character at its offset.
#pragma once

#include <string>
#include <string_view>

namespace save::redaction {

/// The text with its Latin, Greek, Cyrillic and Armenian letters in lower case.
std::string without_capitals(std::string_view text);
/// Returns `text` with a capital wherever `original` has one. Both must have the same size.
std::string with_capitals_of(std::string_view original, std::string text);

}  // namespace save::redaction
