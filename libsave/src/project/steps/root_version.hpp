// The version that a root holds at its `versionPath`.
#pragma once

#include <optional>
#include <string>

#include "base/version_order.hpp"
#include "save/version.hpp"
#include "tree/edit/editor.hpp"
#include "tree/value/path.hpp"
#include "tree/value/view.hpp"

namespace save {

/// Returns `unversioned`, if it is set, when there is nothing at the path.
Result<Version> read_root_version(const ViewPtr& root, PathView path,
                                  const std::optional<Version>& unversioned = {},
                                  const VersionOrder& order = {});

/// As a project file or a trace writes it: a number, unless it is dotted or a hash.
std::string version_json(const Version& version);

/// Writes the version in the style that the save already uses: `2`, `2.0` or `"2"`.
Result<ViewPtr> stamp_root_version(const ViewPtr& root, PathView path, const Version& version);
/// Adds that edit to the pending edits of `editor`. Returns false and adds nothing unless the
/// version is a plain member that those edits do not touch.
bool stamp_beside_edits(Editor& editor, PathView path, const Version& version);

}  // namespace save
