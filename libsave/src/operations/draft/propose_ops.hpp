// The ops that lead from one shape to another.
#pragma once

#include "operations/draft/evidence.hpp"
#include "operations/draft/proposal.hpp"

namespace save {

/// `survey` made both shapes, and `scale` was made from them. With `all_optional`, the ops also
/// pass over a save that has the new shape already.
Proposal propose_ops(const Shape& old_shape, const Shape& new_shape, Survey& survey,
                     EvidenceScale& scale, bool all_optional);

}  // namespace save
