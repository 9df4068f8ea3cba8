// Warnings about the characters of a text save that parses.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "save/finding.hpp"

namespace save {

/// Finds an escape for half of a surrogate pair, at or after `from`. It returns npos for none.
using LoneEscapeFinder = std::size_t (*)(std::string_view text, std::size_t from);

/// Warns of bytes that are not UTF-8 and of lone surrogates, at most once each.
std::vector<Finding> check_characters(std::string_view text,
                                      LoneEscapeFinder find_escape = nullptr);

/// Adds a warning about this offset of `text`, unless the offset is npos.
void warn_at(std::vector<Finding>& findings, const char* code, std::string_view text,
             std::size_t offset, std::string_view message);

}  // namespace save
