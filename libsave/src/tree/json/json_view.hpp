// Parts that are stored as JSON text, either as it is or inside a JSON string.
#pragma once

#include "tree/json/json_reader.hpp"
#include "tree/value/view.hpp"

namespace save {

Result<ViewPtr> read_json_view(Bytes text, const SectionFinder& find_section = {});

/// The JSON inside the string `host`. The view is stored as a string literal, and its edits keep
/// the literal's own escapes. An error's position is in the unescaped text.
Result<ViewPtr> read_quoted_json(Value host);

}  // namespace save
