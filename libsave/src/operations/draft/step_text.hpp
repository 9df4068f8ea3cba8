// Writes a drafted step into a project file.
#pragma once

#include "operations/draft/owners.hpp"
#include "save/init.hpp"

namespace save {

/// `text` is the owner's own object in the project file. Adds its settings and `steps`, and raises
/// its version to the newest of its samples and steps. A step that is only a todo makes way.
/// Without `with_todo`, the steps can be run.
Result<void> write_owner(ProjectText& text, const DraftOwner& owner,
                         const std::vector<DraftedStep>& steps, bool with_todo);

}  // namespace save
