// Chooses the schemas that a payload or a root is checked against.
#pragma once

#include "project/project_data.hpp"
#include "project/steps/schema_guard.hpp"

namespace save {

/// The arguments of both functions must outlive the check that they return.
SchemaCheck payload_check(const Ladder& ladder);
/// Where the version is on the root, its sections are checked with it, against their owners'
/// schemas.
SchemaCheck root_check(const Model& model, const Ladder& ladder, const ProjectData& project);

}  // namespace save
