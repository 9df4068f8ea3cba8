// The row of Godot's store_var in the table of syntaxes.
#pragma once

#include "formats/format.hpp"

namespace save::godot {

extern const Syntax kSyntax;

}  // namespace save::godot
