// The expectation files beside a fixture NAME.EXT, which record what its replay must produce. For
// the fixture tree:NAME, the result is tree:NAME.expected.
#pragma once

#include <string>

#include "save/backend.hpp"

namespace save {

/// A fixture or a result is the path of a file, or the location of a tree.
Location location_of_fixture(const std::string& fixture);

struct Expectations {
  explicit Expectations(const std::string& fixture);

  std::string result;   ///< NAME.expected.EXT
  std::string refusal;  ///< NAME.refused
  std::string trace;    ///< NAME.trace.json
};

}  // namespace save
