// The files of a zip or a tree, as inspect lists them.
#pragma once

#include "render/console.hpp"
#include "save/tools.hpp"

namespace savetool {

/// Unless `lists_all` is set, a save of many files gets one row for each folder at its top.
void print_files(const Console& out, const save::Document& document,
                 const save::SaveCompatibilityReport& report, bool lists_all);

}  // namespace savetool
