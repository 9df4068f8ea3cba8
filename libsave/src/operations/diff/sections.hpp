// Pairs the sections of two saves.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "formats/model.hpp"

namespace save {

struct SectionPair {
  std::optional<std::size_t> a;
  std::optional<std::size_t> b;
  std::string entity{};  ///< The entity's id in the second save, if that save has the entity.
};

struct SectionPairs {
  /// By the id that the section has, or would have, in the second save.
  std::map<std::string, SectionPair> by_id;
  std::map<std::string, std::string> entity_labels;
  std::set<std::string> component_types;  ///< The owners of the sections that belong to entities.
  std::vector<Finding> findings;
  std::size_t skipped = 0;  ///< Pairs that are equal, and so were left out.
};

/// Fails if a save has two sections with one id. `entity_key` may be empty.
Result<SectionPairs> pair_sections(const Model& a, const Model& b, const std::string& entity_key,
                                   bool may_skip_equals);

}  // namespace save
