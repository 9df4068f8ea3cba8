// Sorts the files of a folder into slots, their companions, and the rest.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "save/backend.hpp"

namespace save {

SlotId slot_of_file(const std::string& file_name);
/// The companion that a file would be by its name's ending, or nothing.
std::string suffix_part(const std::string& name);

/// A file that cannot be examined counts as a slot, so that reading it reports why.
Result<Listing> scan_folder(const std::string& folder, const FileJudge& judge);

/// By the file name of its save, the part name of each log segment in the folder.
Result<std::map<std::string, std::vector<std::string>>> find_logs(const std::string& folder);

}  // namespace save
