// Listing, making, deleting and exchanging folders.
#include "os/folders.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <ranges>

#include "base/error.hpp"
#include "os/posix/calls.hpp"
#include "os/storage_errors.hpp"

namespace save::os {
namespace {

Error filesystem_error(const std::string& path, std::string_view action,
                       const std::error_code& error) {
  errno = error.value();
  return system_error(path, action);
}

}  // namespace

Result<std::vector<FolderEntry>> entries_of(const std::string& folder) {
  std::vector<FolderEntry> entries;
  std::error_code error;
  std::error_code gone;  // An entry that has just been deleted is not an error.
  for (std::filesystem::directory_iterator entry(folder.empty() ? "." : folder, error), end;
       !error && entry != end; entry.increment(error)) {
    entries.push_back({entry->path().filename(), entry->is_symlink(gone)     ? FileType::Other
                                                 : entry->is_directory(gone) ? FileType::Directory
                                                 : entry->is_regular_file(gone) ? FileType::Regular
                                                                                : FileType::Other});
  }
  return error ? filesystem_error(folder, "list", error) : Result(std::move(entries));
}

Result<std::string> real_path(const std::string& path) {
  std::error_code error;
  const std::string real = std::filesystem::weakly_canonical(absolute(path), error);
  return error ? filesystem_error(path, "open", error) : Result(without_end_separators(real));
}

Result<bool> make_folder(const std::string& path, const std::string& like,
                         const std::string& shown) {
  // StagedFolder::finish() gives it the mode of `like`, which may forbid writing.
  const bool is_new = ::mkdir(path.c_str(), file_identity(like).empty() ? 0777 : S_IRWXU) == 0;
  return is_new || errno == EEXIST ? Result(is_new) : system_error(shown, "make the folder");
}

bool hard_link(const std::string& from, const std::string& to) {
  return ::link(from.c_str(), to.c_str()) == 0;
}

Result<void> copy_file(const std::string& from, const std::string& to) {
  std::error_code error;
  std::filesystem::copy(from, to, std::filesystem::copy_options::copy_symlinks, error);
  return error ? filesystem_error(from, "copy", error) : Result<void>();
}

Result<void> remove_folder(const std::string& path) {
  std::error_code error;
  std::filesystem::remove_all(path, error);
  if (error == std::errc::permission_denied) {
    // Nothing can be deleted from a read-only folder.
    ::chmod(path.c_str(), S_IRWXU);
    SAVE_CHECK(walk_folder(path, [&](const std::string& inner, FileType type) {
      return type == FileType::Directory && ::chmod(join(path, inner).c_str(), S_IRWXU) == 0;
    }));
    std::filesystem::remove_all(path, error);
  }
  return error ? filesystem_error(path, "delete", error) : Result<void>();
}

Result<void> StagedFolder::finish() {
  // Past this many, one sync of the whole file system is quicker than one for each.
  constexpr std::size_t kMostSyncs = 100;
  const bool syncs_each = folders_.size() + written_.size() <= kMostSyncs;
  for (std::size_t i = 0; syncs_each && i < written_.size(); ++i) {
    if (const Descriptor file = open_path(join(path_, written_[i]), O_RDONLY);
        !file || ::fsync(number_of(file.get())) != 0) {
      return system_error(join(destination_, written_[i]), "sync");
    }
  }
  for (const std::string& inner : folders_ | std::views::reverse) {
    const std::string counterpart = join(destination_, inner);
    const Descriptor folder = open_path(join(path_, inner), O_RDONLY | O_DIRECTORY);
    if (!folder) {
      return system_error(counterpart, "open the folder");
    }
    if (struct stat like{}; ::lstat(counterpart.c_str(), &like) == 0 && S_ISDIR(like.st_mode)) {
      SAVE_CHECK(copy_mode_and_owner(folder, join(path_, inner), like));
    }
    // EINVAL means that the file system cannot sync a folder.
    if (syncs_each ? ::fsync(number_of(folder.get())) != 0 && errno != EINVAL
                   : inner.empty() && ::syncfs(number_of(folder.get())) != 0) {
      return system_error(counterpart, "sync the folder");
    }
  }
  return {};
}

Result<void> StagedFolder::exchange() const {
  if (::renameat2(AT_FDCWD, path_.c_str(), AT_FDCWD, destination_.c_str(), RENAME_EXCHANGE) == 0) {
    return {};
  }
  if (errno == EINVAL || errno == ENOSYS || errno == EXDEV || errno == EBUSY) {
    return hinted(fail(ErrorCode::Refused,
                       "{}: its file system cannot replace this folder in one step, so a crash "
                       "could leave half of the change",
                       destination_),
                  Remedy::WriteElsewhere);
  }
  return system_error(destination_, "replace");
}

Result<void> StagedFolder::recover(const std::string& /*path*/,
                                   const std::string& /*destination*/) {
  return {};
}

Result<void> StagedFolder::create() const {
  // This replaces an empty folder, and nothing else.
  if (::rename(path_.c_str(), destination_.c_str()) == 0) {
    return {};
  }
  return errno == EEXIST || errno == ENOTEMPTY ? within(destination_, conflict())
                                               : system_error(destination_, "create");
}

}  // namespace save::os
