// Writes edits into MessagePack.
//
// A number keeps its width. An integer that no longer fits gets the next width that holds it, as
// the game's own writer would give it. A float that cannot hold the new value is refused.
#pragma once

#include <span>
#include <vector>

#include "tree/value/view.hpp"

namespace save::msgpack {

Result<std::vector<Splice>> splices_for(const Tree& tree, std::span<const Edit> edits);

}  // namespace save::msgpack
