#include "os/ownership.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/files.hpp"

namespace save::os {

bool can_act_as_owner(const std::string& path) {
  const auto can_write = [](const std::string& name) {
    return ::faccessat(AT_FDCWD, name.c_str(), W_OK, AT_EACCESS) == 0;
  };
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 && (::geteuid() == 0 || ::geteuid() == status.st_uid) &&
         can_write(path) && can_write(join(parent_of(path), "."));
}

}  // namespace save::os
