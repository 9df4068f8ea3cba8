// Turns edits of a store_var file into splices, and corrects its counts and lengths.
#pragma once

#include <span>
#include <vector>

#include "formats/syntax/godot/reader.hpp"
#include "tree/value/view.hpp"

namespace save::godot {

/// Edit::stored must be a whole Variant, with its header.
Result<std::vector<Splice>> splices_for(const Variants& save, std::span<const Edit> edits);

}  // namespace save::godot
