// How two saves differ in the way that they are stored, which their trees do not show.
#pragma once

#include <string>
#include <vector>

#include "project/project_data.hpp"

namespace save {

/// Notes on their formats, versions, wrappers and encodings. None of these counts as a change.
std::vector<Finding> storage_findings(const Model& a, const Model& b, const ProjectData& project);

/// One sentence for each difference that does count, though no path leads to it.
std::vector<std::string> differences_outside_trees(const Model& a, const Model& b);

}  // namespace save
