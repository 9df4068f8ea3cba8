// ZOA Persistence: a JSON root with a version, and sections whose payloads are JSON in strings.
// Only `version` and `packageSections` are interpreted. The legacy lists and any other member are
// bytes in the root like the rest.
#pragma once

#include <string_view>

#include "formats/format.hpp"

namespace save {

extern const SaveLayout kZoaLayout;

/// Whether the first bytes of a file that does not parse show that it was a ZOA save.
bool starts_like_zoa(std::string_view head);

}  // namespace save
