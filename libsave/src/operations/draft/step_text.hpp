// Writes a drafted step into a project file.
#pragma once

#include "operations/draft/owners.hpp"
#include "save/init.hpp"

namespace save {

/// `text` is the owner's object in the project file. This adds the owner's settings and `steps`,
/// and raises its version to the newest among its samples and steps. A placeholder step for the
/// same versions is removed. Without `with_todo`, the questions are left out so that the steps can
/// run.
Result<void> write_owner(ProjectText& text, const DraftOwner& owner,
                         const std::vector<DraftedStep>& steps, bool with_todo);

}  // namespace save
