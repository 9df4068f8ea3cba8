// The row of MessagePack in the table of syntaxes.
#pragma once

#include "formats/format.hpp"

namespace save::msgpack {

extern const Syntax kSyntax;

}  // namespace save::msgpack
