// Matching names by a glob or by likeness. This is for savetool's own use, and may change in any
// release.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "save/export.hpp"

namespace save {

/// `*` matches any run of characters and `?` any one. Every other character matches itself.
SAVE_API bool matches_glob(std::string_view glob, std::string_view text);

/// The name in `known` that `word` is most likely a misspelling of, or "" if none is close.
SAVE_API std::string nearest_name(std::string_view word, std::span<const std::string> known);

}  // namespace save
