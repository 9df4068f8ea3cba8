// The entry for XML in the table of syntaxes.
#pragma once

#include "formats/format.hpp"

namespace save {

extern const Syntax kXmlSyntax;

}  // namespace save
