// The states that one record goes through along a slot's log.
#pragma once

#include <string>

#include "formats/model.hpp"

namespace save::wyrd {

/// Gives the checkpoint, and then the state after each tick that touches an entity in the id
/// `section`. The states hold only those entities, so a long log costs no more than its length.
Result<void> visit_states(const Model& model, const std::string& section,
                          const StateVisitor& visit);

}  // namespace save::wyrd
