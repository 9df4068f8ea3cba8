// How to find the sound parts of damaged JSON.
#pragma once

#include <string_view>

#include "formats/damage/text_grammar.hpp"

namespace save {

extern const TextGrammar kJsonGrammar;

/// In any dialect.
bool parses_as_json(std::string_view text);

}  // namespace save
