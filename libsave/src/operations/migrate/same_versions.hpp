// Compares the versions of two saves.
#pragma once

#include <string>

#include "project/project_data.hpp"

namespace save {

/// Such as "root 1 and 2, game.bag 2 and 3". Empty if all that both have is at one version.
std::string differing_versions(const Model& a, const Model& b, const ProjectData& project);

}  // namespace save
