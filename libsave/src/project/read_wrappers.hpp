// Reads the "wrappers" of the root or of a package. docs/reference/wrappers.md describes them.
#pragma once

#include <vector>

#include "formats/wrappers/declared.hpp"
#include "project/config.hpp"

namespace save {

Result<std::vector<DeclaredWrapper>> read_wrappers(const Config& config, Value package);

}  // namespace save
