// What parses here, and may still trip a game or another tool.
#pragma once

#include <vector>

#include "core/model.hpp"

namespace save {

/// Where the save is not strict JSON; its non-finite numbers, repeated names and `$type` or `$id`
/// out of first place; and damaged JSON inside its strings. Of each kind, only the first few.
std::vector<Finding> find_hazards(const Model& model);

}  // namespace save
