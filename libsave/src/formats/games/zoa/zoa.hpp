// ZOA Persistence: a JSON root with a version, and sections whose payloads are JSON in strings.
// Only `version` and `packageSections` are interpreted. The legacy lists and any other member are
// bytes in the root like the rest.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "formats/model.hpp"

namespace save {

bool is_zoa(Value root);
Result<std::unique_ptr<Model>> read_zoa(const ViewPtr& root);
/// A SectionFinder for a text that may be a damaged ZOA save.
std::string zoa_section_around(std::span<const Value> open);

}  // namespace save
