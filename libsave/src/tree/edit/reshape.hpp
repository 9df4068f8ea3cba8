// Edits a part whose JSON is only a view, such as XML, until that view shows a given value.
#pragma once

#include <functional>

#include "tree/value/view.hpp"

namespace save {

/// Gives the value of the part that a value of the goal came from, or nothing.
using SourceOf = std::function<Value(Value)>;

/// What both have stays as it is, and an element that moved keeps its bytes. Without `source_of`,
/// it takes those of the first equal one. Fails if the part's syntax cannot hold `goal`.
Result<PartPtr> reshape(const PartPtr& part, Value goal, const SourceOf& source_of = {});

}  // namespace save
