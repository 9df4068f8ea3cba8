// DiffOptions::only, for what the diff of two trees does not see.
#pragma once

#include <cstddef>
#include <span>

#include "formats/model.hpp"
#include "save/diff.hpp"
#include "tree/value/path.hpp"

namespace save {

/// Whether a section that was added or removed holds one of the paths.
bool section_holds_any(const Model& model, std::size_t section, std::span<const Path> only);

/// Adds the root or a section that both saves have to the report, without the changes that have no
/// path. `outside` of its changes are already counted. If it differs only outside the paths, it
/// gets no entry, since it is not unchanged and has nothing to show.
void add_narrowed(SaveDiffReport& report, SaveDiffEntry entry, std::size_t outside,
                  std::span<const Path> only);

}  // namespace save
