// Applies DiffOptions::only to what the tree diff does not handle: whole sections, and changes that
// have no path.
#pragma once

#include <cstddef>
#include <span>

#include "formats/model.hpp"
#include "save/diff.hpp"
#include "tree/value/path.hpp"

namespace save {

/// Whether a section that was added or removed holds one of the paths.
bool section_holds_any(const Model& model, std::size_t section, std::span<const Path> only);

/// Adds the entry for the root, or for a section that both saves have, to the report. If `only`
/// filters anything, changes without a path are dropped, and an entry that differs only outside
/// `only` is left out. `outside` is how many of the entry's changes the caller has already counted
/// as outside.
void add_narrowed(SaveDiffReport& report, SaveDiffEntry entry, std::size_t outside,
                  std::span<const Path> only);

}  // namespace save
