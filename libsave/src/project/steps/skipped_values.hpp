// Judges the values that an op's path has skipped because they have another shape. Skipping one
// that holds what the op is meant to change would stamp the new version on data in the old form.
#pragma once

#include <span>
#include <string>

#include "project/steps/ops.hpp"
#include "tree/edit/editor.hpp"

namespace save {

/// Fails if a value that `editor` skipped surely holds work for `op`, which is one of `step`. Where
/// that is not certain, it describes the first such value for a warning, and is otherwise empty.
Result<std::string> check_skipped(Editor& editor, const Op& op, std::span<const Op> step);

}  // namespace save
