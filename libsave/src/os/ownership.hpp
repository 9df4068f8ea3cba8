// Checks whether this process can stand in for the owner of a file.
#pragma once

#include <string>

namespace save::os {

/// Whether this process may write the file and its folder, and is root or the file's owner.
bool can_act_as_owner(const std::string& path);

}  // namespace save::os
