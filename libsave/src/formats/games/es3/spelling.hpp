// The ways in which Easy Save's reader differs from JSON. It ends a string at a curly quote, has no
// \u escape, and reads a dictionary's key as a value of the key's type.
#pragma once

#include <string_view>
#include <vector>

#include "save/finding.hpp"
#include "tree/json/dialect_view.hpp"

namespace save {

extern const JsonSpelling kEasySaveSpelling;

/// A warning for each place in the text that Easy Save would misread.
std::vector<Finding> find_misread_text(std::string_view text);

}  // namespace save
