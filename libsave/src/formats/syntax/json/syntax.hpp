// JSON and its dialects as a row of the table. The reader itself is in tree/json.
#pragma once

#include "formats/format.hpp"

namespace save {

extern const Syntax kJsonSyntax;

}  // namespace save
