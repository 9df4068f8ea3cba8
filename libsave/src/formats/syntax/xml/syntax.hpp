// XML as a row of the table.
#pragma once

#include "formats/format.hpp"

namespace save {

extern const Syntax kXmlSyntax;

}  // namespace save
