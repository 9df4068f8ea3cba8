// Verifies an edited save against the project's schemas, steps and checks.
#pragma once

#include <vector>

#include "save/edit.hpp"

namespace save {

/// An error for each reason that `after` must not replace `before`, and any warnings. `changes` is
/// the diff of the two.
Result<std::vector<Finding>> verify_edit(const Document& before, const Document& after,
                                         const SaveDiffReport& changes, const Project& project,
                                         bool allow_exec);

}  // namespace save
