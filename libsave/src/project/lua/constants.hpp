// Finds the fields that have a literal value in a script's table constructors.
#pragma once

#include <string_view>

#include "project/steps/provenance.hpp"

namespace save::lua {

/// Each `name = VALUE` or `["name"] = VALUE` whose value is one text, number or boolean.
ConstantFields constant_fields(std::string_view script);

}  // namespace save::lua
