// The states that one record goes through along a slot's log.
#pragma once

#include <string>

#include "formats/model.hpp"

namespace save::wyrd {

/// Visits the checkpoint, and then the state after each tick that touches an entity named in the id
/// `section`. The states hold only those entities, so the cost does not grow with the size of the
/// world.
Result<void> visit_states(const Model& model, const std::string& section,
                          const StateVisitor& visit);

}  // namespace save::wyrd
