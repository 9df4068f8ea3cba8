// The rows for saves of many files. docs/reference/many-files.md describes them.
#pragma once

#include "formats/format.hpp"

namespace save {

extern const Syntax kZipSyntax;
extern const SaveLayout kTreeLayout;

}  // namespace save
