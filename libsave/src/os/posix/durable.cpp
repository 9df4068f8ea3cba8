// Renaming, deleting, locking and syncing.
#include "os/durable.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "base/error.hpp"
#include "os/posix/calls.hpp"
#include "os/storage_errors.hpp"

namespace save::os {
namespace {

// Only root may change a file's owner. Any other user keeps the new file, and sets only its group.
void copy_owner(const std::string& path, const struct stat& like) {
  if (::chown(path.c_str(), like.st_uid, like.st_gid) != 0) {
    [[maybe_unused]] const int group_only = ::chown(path.c_str(), ::geteuid(), like.st_gid);
  }
}

}  // namespace

Result<void> copy_mode_and_owner(const Descriptor& file, const std::string& path,
                                 const struct stat& like) {
  copy_owner(path, like);
  // FAT and some network shares have no modes, and fail with these codes.
  if (::fchmod(number_of(file.get()), like.st_mode & 07777U) != 0 && errno != EPERM &&
      errno != ENOTSUP) {
    return system_error(path, "set the file's mode");
  }
  return {};
}

void inherit_owner(const std::string& folder) {
  if (struct stat above{}; ::stat(join(parent_of(folder), ".").c_str(), &above) == 0) {
    copy_owner(folder, above);
  }
}

Result<void> sync_directory(const std::string& path, StorageState storage) {
  const Descriptor directory = open_path(path, O_RDONLY | O_DIRECTORY);
  // EINVAL means that the file system cannot sync a folder.
  if (!directory || (::fsync(number_of(directory.get())) != 0 && errno != EINVAL)) {
    return with_storage(system_error(path, "sync the folder"), storage);
  }
  return {};
}

bool claim(const Descriptor& file, const std::string& path) {
  const int fd = number_of(file.get());
  struct stat own{};
  return ::flock(fd, LOCK_EX) != 0 || ::fstat(fd, &own) != 0 || own.st_nlink > 0 ||
         !file_identity(path).empty();
}

// On a file system without locks, nothing shows that the file's writer has died, so it is kept.
bool remove_unclaimed(const std::string& path) {
  const Descriptor file = open_path(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  return file && ::flock(number_of(file.get()), LOCK_SH | LOCK_NB) == 0 &&
         ::unlink(path.c_str()) == 0;
}

Result<std::optional<Descriptor>> try_to_lock(const std::string& folder) {
  Descriptor directory = open_path(folder, O_RDONLY | O_DIRECTORY);
  if (!directory) {
    return system_error(folder, "open the folder");
  }
  // Any other failure means that the file system has no locks. Writes then rely on the check before
  // the rename.
  if (::flock(number_of(directory.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    return std::optional<Descriptor>();
  }
  return std::optional(std::move(directory));
}

// An inode's number is not given out again while the file is open.
Result<Descriptor> reserve_identity(const std::string& path) {
  Descriptor file = open_path(path, O_RDONLY);
  return file ? Result<Descriptor>(std::move(file)) : system_error(path, "read");
}

Result<void> rename_over(const std::string& from, const std::string& to) {
  return ::rename(from.c_str(), to.c_str()) == 0 ? Result<void>() : system_error(to, "replace");
}

Result<void> rename_to_new(const std::string& from, const std::string& to) {
  if (::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) {
    return {};
  }
  if (errno == EEXIST) {
    return within(to, conflict());
  }
  // A file system without RENAME_NOREPLACE has only the caller's check under the folder's lock.
  return errno == EINVAL || errno == ENOSYS ? rename_over(from, to) : system_error(to, "create");
}

Result<void> remove_file(const std::string& path) {
  if (::unlink(path.c_str()) != 0) {
    return errno == ENOENT ? Result<void>() : system_error(path, "delete");
  }
  return sync_directory(parent_of(path));
}

void remove_directory_if_empty(const std::string& path) {
  ::rmdir(path.c_str());
}

Result<void> check_writable(const std::string& path) {
  if (::access(path.c_str(), W_OK) != 0 && errno != ENOENT) {
    return system_error(path, "write");
  }
  return {};
}

}  // namespace save::os
