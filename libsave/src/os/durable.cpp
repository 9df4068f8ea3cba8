#include "os/durable.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <random>
#include <thread>
#include <utility>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "os/files.hpp"
#include "os/storage_errors.hpp"

namespace save::os {
namespace {

std::string pending_prefix(const std::string& destination) {
  return fmt::format(".savetool-{:016x}-", hash_bytes(name_of(destination)));
}

// Only root may change a file's owner. Any other user keeps the new file, and sets only its group.
void copy_owner(const std::string& path, const struct stat& like) {
  if (::chown(path.c_str(), like.st_uid, like.st_gid) != 0) {
    [[maybe_unused]] const int group_only = ::chown(path.c_str(), ::geteuid(), like.st_gid);
  }
}

}  // namespace

Result<void> sync_directory(const std::string& path, StorageState storage) {
  const Descriptor directory(path, O_RDONLY | O_DIRECTORY);
  // EINVAL means that the file system cannot sync a folder.
  if (!directory || (::fsync(directory.get()) != 0 && errno != EINVAL)) {
    Error error = system_error(path, "sync the folder");
    error.storage = storage;
    return error;
  }
  return {};
}

Result<void> copy_mode_and_owner(const Descriptor& file, const std::string& path,
                                 const struct stat& like) {
  copy_owner(path, like);
  // FAT and some network shares have no modes, and fail with these codes.
  if (::fchmod(file.get(), like.st_mode & 07777U) != 0 && errno != EPERM && errno != ENOTSUP) {
    return system_error(path, "set the file's mode");
  }
  return {};
}

PendingFile::PendingFile(std::string temporary, std::string destination, Descriptor file)
    : temporary_(std::move(temporary)),
      destination_(std::move(destination)),
      file_(std::move(file)) {}

PendingFile::PendingFile(PendingFile&& other) noexcept
    : temporary_(std::exchange(other.temporary_, {})),
      destination_(std::move(other.destination_)),
      file_(std::move(other.file_)) {}

PendingFile::~PendingFile() {
  if (!temporary_.empty()) {
    ::unlink(temporary_.c_str());
  }
}

Result<PendingFile> PendingFile::write(const std::string& path, std::string_view bytes,
                                       const std::string& like, const std::string& slot) {
  SAVE_TRY(destination, follow_links(path));
  struct stat model{};
  const bool has_model = ::stat(like.c_str(), &model) == 0;
  // The backup of a folder holds files of many modes, so only its owner may read it.
  model.st_mode &= S_ISDIR(model.st_mode) ? 0600U : ~0U;
  const std::string temporary =
      join(parent_of(destination),
           fmt::format("{}{}-{:08x}.pending", pending_prefix(slot.empty() ? destination : slot),
                       ::getpid(), std::random_device()()));
  Descriptor file(temporary, O_WRONLY | O_CREAT | O_EXCL, has_model ? 0600 : 0666);
  if (!file) {
    return system_error(path, "write");
  }
  const int fd = file.get();
  PendingFile pending(temporary, destination, std::move(file));
  // Until the file is locked, another writer may delete it as abandoned.
  if (struct stat own{}; ::flock(fd, LOCK_EX) == 0 && ::fstat(fd, &own) == 0 && own.st_nlink == 0 &&
                         file_identity(temporary).empty()) {
    return write(path, bytes, like, slot);
  }
  SAVE_CHECK(write_all(fd, bytes, path));
  if (has_model) {
    SAVE_CHECK(copy_mode_and_owner(pending.file_, temporary, model));
  }
  if (::fsync(fd) != 0) {
    return system_error(path, "sync");
  }
  return pending;
}

Result<void> PendingFile::finish() {
  temporary_.clear();
  ::flock(file_.get(), LOCK_UN);
  return sync_directory(parent_of(destination_));
}

Result<void> PendingFile::replace() {
  if (::rename(temporary_.c_str(), destination_.c_str()) != 0) {
    return system_error(destination_, "replace");
  }
  return finish();
}

Result<void> PendingFile::create() {
  if (::renameat2(AT_FDCWD, temporary_.c_str(), AT_FDCWD, destination_.c_str(), RENAME_NOREPLACE) ==
      0) {
    return finish();
  }
  if (errno == EEXIST) {
    return within(destination_, conflict());
  }
  // A file system without RENAME_NOREPLACE has only the caller's check under the folder's lock.
  return errno == EINVAL || errno == ENOSYS ? replace() : system_error(destination_, "create");
}

bool is_pending_name(std::string_view name) {
  return name.starts_with(".savetool-") && name.ends_with(".pending");
}

Result<Leftovers> Leftovers::in(const std::string& folder) {
  SAVE_TRY(names, list_directory(folder));
  std::erase_if(names, [](const std::string& name) { return !is_pending_name(name); });
  Leftovers found;
  found.names_ = std::move(names);
  return found;
}

std::vector<std::string> Leftovers::of(const std::string& path) const {
  std::vector<std::string> paths;
  for (const std::string& name : names_) {
    if (name.starts_with(pending_prefix(path))) {
      paths.push_back(join(parent_of(path), name));
    }
  }
  return paths;
}

void Leftovers::remove_abandoned(const std::string& path) {
  for (const std::string& leftover : of(path)) {
    const Descriptor file(leftover, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    // On a file system without locks, nothing shows that the file's writer has died, so the file is
    // kept.
    if (file && ::flock(file.get(), LOCK_SH | LOCK_NB) == 0 && ::unlink(leftover.c_str()) == 0) {
      std::erase(names_, name_of(leftover));
    }
  }
}

void Leftovers::remove_abandoned_beside(const std::string& path) {
  if (Result<Leftovers> leftovers = in(parent_of(path))) {
    leftovers->remove_abandoned(path);
  }
}

Result<Descriptor> lock_directory(const std::string& path) {
  constexpr std::chrono::seconds kPatience(30);
  Descriptor directory(path, O_RDONLY | O_DIRECTORY);
  if (!directory) {
    return system_error(path, "open the folder");
  }
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  // Any other failure means that the file system has no locks. Writes then rely on the check before
  // the rename.
  while (::flock(directory.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (std::chrono::steady_clock::now() > deadline) {
      return fail(ErrorCode::Io, "{}: another program has kept the folder locked for {} seconds",
                  path.empty() ? "." : path, kPatience.count());
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return directory;
}

Result<void> make_directories(const std::string& path) {
  SAVE_TRY(type, file_type(path));
  if (type == FileType::Directory) {
    return {};
  }
  const std::string parent = parent_of(path);
  SAVE_CHECK(make_directories(parent));
  if (::mkdir(path.c_str(), 0777) != 0) {
    return errno == EEXIST && type == FileType::Missing ? Result<void>()
                                                        : system_error(path, "make the folder");
  }
  if (struct stat above{}; ::stat(parent.empty() ? "." : parent.c_str(), &above) == 0) {
    copy_owner(path, above);
  }
  return sync_directory(parent, StorageState::Unchanged);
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

Result<std::string> follow_links(std::string path) {
  constexpr int kMostLinks = 40;
  for (int followed = 0; is_link(path); ++followed) {
    std::error_code error;
    const std::string target = std::filesystem::read_symlink(path, error);
    if (error || followed == kMostLinks) {
      return fail(ErrorCode::Io, "{}: cannot follow the link", path);
    }
    path = target.starts_with('/') ? target : join(parent_of(path), target);
  }
  return path;
}

}  // namespace save::os
