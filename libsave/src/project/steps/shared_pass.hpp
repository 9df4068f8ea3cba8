// Lets the ops of a step that do not depend on each other share one pass over the save, so that it
// is searched, copied and parsed once for all of them.
//
// It takes only plain cases. Wherever an op would fail, warn or overwrite something, it gives up,
// and the ops then run one by one.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "project/steps/ops.hpp"
#include "tree/edit/editor.hpp"

namespace save {

/// How many of the first ops give the same result in any order, judged by their paths. It is at
/// least 1.
std::size_t count_independent(std::span<const Op> ops);

/// Receives an op's index, an object, and the member that the op applies to. `member` is empty if
/// the op is to create it. Return false to abandon the shared pass.
using MemberVisitor = std::function<bool(std::size_t op, Value object, Value member)>;

/// Visits every place that one of these independent ops applies to. Returns false if the ops must
/// run one by one instead.
bool visit_work(Editor& editor, std::span<const Op> ops, const MemberVisitor& visit);

}  // namespace save
