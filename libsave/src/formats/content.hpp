// Checks whether unwrapped bytes look like a save. This is for wrappers that cannot be recognised
// by their own header alone.
#pragma once

#include <string_view>

#include "formats/confidence.hpp"

namespace save {

/// Whether the first bytes are clean text in UTF-8 or UTF-16, and either open a bracket or are
/// all printable ASCII.
bool starts_like_text(std::string_view bytes);

/// Whether these are the first bytes of text, or of a syntax or wrapper that has a header.
bool starts_like_content(std::string_view bytes);

/// Whether all of the bytes are one document of a text syntax.
bool is_whole_text(std::string_view bytes);

/// Returns Likely for text, and otherwise the highest bid of any syntax or wrapper. `bytes` must be
/// the whole content.
Confidence content_confidence(std::string_view bytes);

/// The bid of a text syntax whose documents start with one of the brackets in `openers`.
Confidence bid_on_brackets(std::string_view bytes, std::string_view openers);

}  // namespace save
