// Turns edits into splices of JSON text, laying new members and items out like their neighbours.
#pragma once

#include <span>
#include <vector>

#include "core/part.hpp"
#include "core/splice.hpp"

namespace save {

/// The edits must all be of one tree. The result is in order.
std::vector<Splice> json_splices(std::span<const Edit> edits);

}  // namespace save
