// Finds the intact parts of damaged JSON.
#pragma once

#include <string_view>

#include "formats/damage/text_grammar.hpp"

namespace save {

extern const TextGrammar kJsonGrammar;

/// Whether the text parses in any dialect of JSON.
bool parses_as_json(std::string_view text);

}  // namespace save
