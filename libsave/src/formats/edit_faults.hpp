// Checks for edits that leave a save's syntax and layout valid, but change how the game loads it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/model.hpp"

namespace save {

/// Describes why the game's serializer would misread `after`. Returns nothing if there is no such
/// fault, or if `before` already had it.
std::optional<std::string> new_load_fault(const Model& before, const Model& after);

/// Returns the text of `after` with each list's stored count corrected. Returns nothing if no count
/// needs correcting, or if `before` already had a wrong count.
std::optional<Bytes> with_counts_renewed(const Model& before, const Model& after);

/// The codes of warnings that a save may already have, but that an edit must not add.
inline constexpr std::string_view kMisreadText = "misread-text";
inline constexpr std::string_view kMisreadEntry = "misread-entry";

/// A warning if the data has changed, and a member that looks like its checksum has not.
std::optional<Finding> stale_checksum(const Model& before, const Model& after);

/// Model::reread() adds the stale_checksum() warning to the findings of its result. This copies
/// that warning from `edited` to `findings`, unless it is already there.
void add_stale_checksum(const Document& edited, std::vector<Finding>& findings);

}  // namespace save
