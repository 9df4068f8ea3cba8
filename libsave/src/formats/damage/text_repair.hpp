// Repairs a save in a text syntax.
//
// A salvage of a cut text keeps the complete members of the top level. Of the member that was cut,
// it keeps the complete items of the first list. A record is kept whole or not at all, and only
// closing brackets are added.
#pragma once

#include <optional>

#include "formats/damage/text_grammar.hpp"

namespace save {

/// Serves as Syntax::repair.
std::optional<Bytes> repair_text(const TextGrammar& grammar, const Bytes& bytes, bool salvage,
                                 RepairNotes& notes);

}  // namespace save
