// The version that a root holds at its `versionPath`.
#pragma once

#include "core/part.hpp"
#include "core/path.hpp"
#include "save/version.hpp"

namespace save {

Result<Version> read_root_version(const PartPtr& root, PathView path);

/// Keeps the way that the save writes its version: `2`, `2.0` or `"2"`.
Result<PartPtr> stamp_root_version(const PartPtr& root, PathView path, const Version& version);

}  // namespace save
