// Reads the `ops` of a step.
#pragma once

#include <vector>

#include "project/config.hpp"
#include "project/steps/ops.hpp"

namespace save {

/// `step` may also be the list itself.
Result<std::vector<Op>> read_ops(Config& config, Value step, bool is_root);

}  // namespace save
