// The identity rules of PersistKit, for any format: the ids at the project's `identities` paths
// form one namespace across all sections, and each value at a `references` path must be one of
// them.
#pragma once

#include <vector>

#include "formats/model.hpp"
#include "project/project_data.hpp"

namespace save {

std::vector<Finding> check_identities(const Model& model, const ProjectData& project);

}  // namespace save
