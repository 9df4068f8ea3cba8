// Views of JSON text, which is stored either as it is or inside a JSON string.
#pragma once

#include "tree/json/json_reader.hpp"
#include "tree/value/view.hpp"

namespace save {

Result<ViewPtr> read_json_view(Bytes text, Conventions conventions,
                               const SectionFinder& find_section = {});
/// For a tree whose JSON text is all that there is to store.
ViewPtr json_view_of(Tree tree);

/// The JSON of a string, as bytes that outlive its tree.
Bytes literal_of(Value host);

/// The JSON inside the string `host`. The view is stored as a string literal, and its edits keep
/// the literal's own escapes. An error's position is in the unescaped text.
Result<ViewPtr> read_quoted_json(Value host);

}  // namespace save
