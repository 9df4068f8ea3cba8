// The row of Unreal Engine's GVAS saves in the table of syntaxes.
#pragma once

#include "formats/format.hpp"

namespace save::gvas {

extern const Syntax kSyntax;

}  // namespace save::gvas
