// How two saves differ in the way that they are stored, which their trees do not show.
#pragma once

#include <string>
#include <vector>

#include "project/project_data.hpp"

namespace save {

/// Notes on their formats, versions, wrappers and encodings. None of these counts as a change.
std::vector<Finding> storage_findings(const Model& a, const Model& b, const ProjectData& project);

/// Returns one sentence for each difference that counts as a change but has no path.
std::vector<std::string> differences_outside_trees(const Model& a, const Model& b);

}  // namespace save
