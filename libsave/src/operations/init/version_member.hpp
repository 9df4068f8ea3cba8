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

/// A member of the top two levels that is named like a version, and that holds one in all of
/// `roots`. One whose value differs between them, or from that in any of `older`, comes first. With
/// `older`, which gives them an order, the versions may be any text.
std::optional<Path> guess_version_path(std::span<const ViewPtr> roots,
                                       std::span<const ViewPtr> older = {});

/// Where a save that has no version should get one.
Path new_version_path(Value root);

}  // namespace save
