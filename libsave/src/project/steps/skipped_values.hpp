// Judges the values that an op's path has skipped because they have another shape. Skipping one
// that holds what the op is meant to change would stamp the new version on data in the old form.
#pragma once

#include <span>
#include <string>

#include "project/steps/ops.hpp"
#include "tree/edit/editor.hpp"

namespace save {

/// Fails if `editor` skipped a value that `op` was certainly meant to change. If that is only
/// possible, it returns a warning about the first such value, and otherwise an empty string. `step`
/// is all the ops of the step.
Result<std::string> check_skipped(Editor& editor, const Op& op, std::span<const Op> step);

}  // namespace save
