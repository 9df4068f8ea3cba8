// The row of .NET's BinaryFormatter in the table of syntaxes.
#pragma once

#include "formats/format.hpp"

namespace save::nrbf {

extern const Syntax kSyntax;

}  // namespace save::nrbf
