// The version that a file of a zip or a tree holds at its package's `versionPath`.
#pragma once

#include <cstddef>
#include <optional>

#include "project/project_data.hpp"

namespace save {

struct VersionedFile {
  Document file;
  Version version;
};

/// Returns nullopt if no package gives the file a version, or if only a glob does and the file's
/// format is unknown. The caller must add the names of the save and the file to an error.
Result<std::optional<VersionedFile>> versioned_file(const Model& model, std::size_t index,
                                                    const ProjectData& project);

}  // namespace save
