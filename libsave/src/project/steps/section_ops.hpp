// The ops of a root step that add, rename, split and drop sections.
#pragma once

#include <vector>

#include "formats/model.hpp"
#include "project/steps/ops.hpp"

namespace save {

/// The ordinary ops on the root of `model` that do what the section op asks.
Result<std::vector<Op>> expand_section_op(const Op& op, const Model& model);

}  // namespace save
