// Checks the options of a diff, and turns them into the tree diff's rules.
#pragma once

#include "save/diff.hpp"
#include "tree/compare/rules.hpp"

namespace save {

Result<DiffRules> rules_from(const DiffOptions& options);

}  // namespace save
