// What an edit may break without breaking the save's syntax or its layout.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/model.hpp"

namespace save {

/// Why the game's serializer would misread `after`, if it would not have misread `before` so.
std::optional<std::string> new_load_fault(const Model& before, const Model& after);

/// The text of `after` with each list's stored count corrected. None if that changes nothing, or if
/// the counts of `before` were not true either.
std::optional<Bytes> with_counts_renewed(const Model& before, const Model& after);

/// Warnings that a save may come with, but that an edit must not add.
inline constexpr std::string_view kMisreadText = "misread-text";
inline constexpr std::string_view kMisreadEntry = "misread-entry";

/// A warning if the data has changed, and a member that looks like its checksum has not.
std::optional<Finding> stale_checksum(const Model& before, const Model& after);

/// Model::reread() puts that warning among the findings of its result. This copies it, once.
void add_stale_checksum(const Document& edited, std::vector<Finding>& findings);

}  // namespace save
