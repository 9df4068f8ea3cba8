// Reads the `ops` of a step.
#pragma once

#include <vector>

#include "migrate/ops.hpp"
#include "project/config.hpp"

namespace save {

Result<std::vector<Op>> read_ops(Config& config, Value step, bool is_root);

}  // namespace save
