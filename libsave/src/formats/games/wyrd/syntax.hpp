// The entry for Wyrd.Ecs checkpoints and logs in the table of syntaxes.
#pragma once

#include "formats/format.hpp"

namespace save::wyrd {

extern const Syntax kSyntax;

}  // namespace save::wyrd
