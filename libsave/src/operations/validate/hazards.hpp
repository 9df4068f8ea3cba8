// Finds content that libsave can parse but that a game or another tool may fail on.
#pragma once

#include <vector>

#include "formats/model.hpp"
#include "operations/migrate/migrate_parsed.hpp"

namespace save {

struct Hazards {
  std::vector<Finding> findings;
  /// Whether each section parsed. Empty for a world, a zip or a tree.
  std::vector<Parsed> payloads;
};

/// Reports syntax that is not strict JSON, non-finite numbers, repeated names, a `$type` or `$id`
/// that is not first in its object, and damaged JSON inside strings. Only the first few of each
/// kind are listed.
Hazards find_hazards(const Model& model, std::size_t jobs);

}  // namespace save
