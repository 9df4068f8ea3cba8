// Wyrd.Ecs checkpoints and logs as a row of the table.
#pragma once

#include "formats/format.hpp"

namespace save::wyrd {

extern const Syntax kSyntax;

}  // namespace save::wyrd
