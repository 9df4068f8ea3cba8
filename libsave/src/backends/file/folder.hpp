// Sorts the files of a folder into slots, their companions, and the rest.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "save/backend.hpp"

namespace save {

SlotId slot_of_file(const std::string& file_name);
/// Returns the companion suffix of a file name, such as ".bak", or "" if it has none.
std::string suffix_part(const std::string& name);
/// Returns the name of the save that a companion belongs to. Any other name is returned unchanged.
std::string without_suffix_part(const std::string& name);

/// A file that cannot be examined counts as a slot, so that reading it reports why.
Result<Listing> scan_folder(const std::string& folder, const FileJudge& judge);

/// Maps the file name of each save in the folder to the part names of its log segments.
Result<std::map<std::string, std::vector<std::string>>> find_logs(const std::string& folder);

}  // namespace save
