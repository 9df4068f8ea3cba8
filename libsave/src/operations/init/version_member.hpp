// Finds where plain saves keep their version.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "save/document.hpp"
#include "tree/value/path.hpp"
#include "tree/value/view.hpp"

namespace save {

/// Fails unless all the samples have one format. A zip and a tree count as one.
Result<void> check_one_kind(std::span<const Document> samples);

/// Parses a version path that the user gave. Fails if the format has its own.
Result<std::optional<Path>> given_version_path(const Document& sample,
                                               const std::optional<std::string>& text);

/// Finds a member in the top two levels that is named like a version and holds one in all of
/// `roots`. A member whose value varies among `roots` and `older` is preferred. If `older` is
/// given, the order of the versions is known, so a version may be any text.
std::optional<Path> guess_version_path(std::span<const ViewPtr> roots,
                                       std::span<const ViewPtr> older = {});

/// Where a save that has no version should get one.
Path new_version_path(Value root);

}  // namespace save
