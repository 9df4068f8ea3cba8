// Reads the `schemas` of a package or of the root.
#pragma once

#include <map>

#include "project/config.hpp"
#include "tree/schema/schema.hpp"

namespace save {

Result<std::map<Version, Schema>> read_schemas(Config& config, Value package,
                                               const VersionOrder& order);

}  // namespace save
