// What parses here, and may still trip a game or another tool.
#pragma once

#include <vector>

#include "formats/model.hpp"
#include "operations/migrate/migrate_parsed.hpp"

namespace save {

struct Hazards {
  std::vector<Finding> findings;
  std::vector<Parsed> payloads;  ///< By section. Empty for a world.
};

/// Where the save is not strict JSON; its non-finite numbers, repeated names and `$type` or `$id`
/// out of first place; and damaged JSON inside its strings. Of each kind, only the first few.
Hazards find_hazards(const Model& model, std::size_t jobs);

}  // namespace save
