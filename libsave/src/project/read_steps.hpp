// Reads the `version` and `steps` of a package or of the root.
#pragma once

#include "project/config.hpp"
#include "project/steps/ladder.hpp"

namespace save {

Result<Ladder> read_ladder(Config& config, Value package, bool is_root);

}  // namespace save
