// What the files of posix/ share.
#pragma once

#include <sys/stat.h>

#include <string>

#include "os/system.hpp"

namespace save::os {

/// Test the result, and on failure read errno. "" is the working directory.
Descriptor open_path(const std::string& path, int flags, mode_t mode = 0);

inline int number_of(Descriptor::Native file) {
  return static_cast<int>(file);
}

/// `file` must be an open descriptor for `path`.
Result<void> copy_mode_and_owner(const Descriptor& file, const std::string& path,
                                 const struct stat& like);

}  // namespace save::os
