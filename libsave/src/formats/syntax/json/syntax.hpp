// The entry for JSON and its dialects in the table of syntaxes. The reader itself is in tree/json.
#pragma once

#include "formats/format.hpp"

namespace save {

extern const Syntax kJsonSyntax;

}  // namespace save
