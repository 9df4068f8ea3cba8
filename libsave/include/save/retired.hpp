// A slot's list of retired ids: objects that are gone for good, and that a load must not bring
// back. It is the part Bundle::kRetired, with one id a line.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "save/bundle.hpp"
#include "save/export.hpp"
#include "save/finding.hpp"
#include "save/result.hpp"

namespace save {

/// The ids in the order of their lines.
struct RetiredList {
  std::vector<std::string> ids;
  std::vector<Finding> findings;  ///< A warning for each damaged line. The others still count.
};

/// Empty for a bundle with no list.
SAVE_API RetiredList read_retired(const Bundle& bundle);

/// The bundle with these ids on its list, or off it. The save and all other lines stay as they are,
/// and a list that ends up empty is removed.
SAVE_API Result<Bundle> retire(Bundle bundle, std::span<const std::string> ids);
SAVE_API Bundle unretire(Bundle bundle, std::span<const std::string> ids);

}  // namespace save
