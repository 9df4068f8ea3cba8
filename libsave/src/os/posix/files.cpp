// Asking about files.
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "os/posix/calls.hpp"

namespace save::os {

Result<FileType> file_type(const std::string& path) {
  struct stat status{};
  if (::stat(path.empty() ? "." : path.c_str(), &status) != 0) {
    return errno == ENOENT ? Result<FileType>(FileType::Missing) : system_error(path, "open");
  }
  if (S_ISDIR(status.st_mode)) {
    return FileType::Directory;
  }
  return S_ISREG(status.st_mode) ? FileType::Regular : FileType::Other;
}

std::optional<std::string> link_target(const std::string& path) {
  std::error_code error;
  std::string target = std::filesystem::read_symlink(path, error);
  return error ? std::nullopt : std::optional(std::move(target));
}

std::string file_identity(const std::string& path) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0
             ? std::to_string(status.st_dev) + ':' + std::to_string(status.st_ino)
             : "";
}

std::size_t file_size(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  return error ? 0 : size;
}

std::int64_t time_of_change(const std::string& path) {
  struct stat status{};
  ::stat(path.c_str(), &status);
  return status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec;
}

std::string stored_name(const std::string& path) {
  return name_of(path);
}

bool can_act_as_owner(const std::string& path) {
  const auto can_write = [](const std::string& name) {
    return ::faccessat(AT_FDCWD, name.c_str(), W_OK, AT_EACCESS) == 0;
  };
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 && (::geteuid() == 0 || ::geteuid() == status.st_uid) &&
         can_write(path) && can_write(join(parent_of(path), "."));
}

std::string absolute(const std::string& path) {
  std::error_code error;
  const std::string whole = std::filesystem::absolute(path, error);
  return error ? path : whole;
}

Result<std::string> path_for_libraries(const std::string& path) {
  return is_rooted(path) ? path : "./" + path;
}

}  // namespace save::os
