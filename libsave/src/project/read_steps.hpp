// Reads the `version` and `steps` of a package or of the root.
#pragma once

#include "migrate/ladder.hpp"
#include "project/config.hpp"

namespace save {

Result<Ladder> read_ladder(Config& config, Value package, bool is_root);

}  // namespace save
