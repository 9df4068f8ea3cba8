// Edits a view that is not stored as JSON until it shows a given value.
#pragma once

#include <functional>

#include "tree/value/view.hpp"

namespace save {

/// Gives the value of the view that a value of the goal came from, or nothing.
using SourceOf = std::function<Value(Value)>;

/// What the view and the goal share stays unchanged, and an element that moved keeps its bytes.
/// Without `source_of`, a value's source is the only value that equals it. Fails if the view's
/// syntax cannot hold `goal`.
Result<ViewPtr> reshape(const ViewPtr& view, Value goal, const SourceOf& source_of = {});

}  // namespace save
