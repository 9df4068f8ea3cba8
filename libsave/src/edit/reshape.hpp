// Edits a part whose JSON is only a view, such as XML, until that view shows a given value.
#pragma once

#include "core/part.hpp"

namespace save {

/// What both have stays as it is, and an element that moved keeps its bytes. Fails if the part's
/// syntax cannot hold `goal`.
Result<PartPtr> reshape(const PartPtr& part, Value goal);

}  // namespace save
