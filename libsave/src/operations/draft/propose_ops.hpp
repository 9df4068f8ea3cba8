// The ops that lead from one shape to another.
#pragma once

#include "operations/draft/evidence.hpp"
#include "operations/draft/proposal.hpp"

namespace save {

/// `survey` must have made both shapes, and `scale` must be built from them. With `all_optional`,
/// every op is optional, so that it skips a save that already has the new shape.
Proposal propose_ops(const Shape& old_shape, const Shape& new_shape, Survey& survey,
                     EvidenceScale& scale, bool all_optional);

}  // namespace save
