// INI files as GameMaker and Unreal Engine write them.
#pragma once

#include "formats/format.hpp"

namespace save::ini {

extern const Syntax kSyntax;

}  // namespace save::ini
