// Finds the intact parts of damaged XML.
#pragma once

#include "formats/damage/text_grammar.hpp"

namespace save {

extern const TextGrammar kXmlGrammar;

}  // namespace save
