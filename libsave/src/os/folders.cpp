#include "os/folders.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <ranges>
#include <utility>

#include "base/error.hpp"
#include "os/descriptor.hpp"
#include "os/durable.hpp"
#include "os/storage_errors.hpp"

namespace save::os {
namespace {

Error filesystem_error(const std::string& path, std::string_view action,
                       const std::error_code& error) {
  return fail(ErrorCode::Io, "{}: cannot {}: {}", path, action, error.message());
}

Result<void> take_mode_and_owner(const Descriptor& made, const std::string& path,
                                 const std::string& namesake, mode_t type) {
  if (struct stat like{};
      ::lstat(namesake.c_str(), &like) == 0 && (like.st_mode & S_IFMT) == type) {
    return copy_mode_and_owner(made, path, like);
  }
  return {};
}

}  // namespace

Result<void> walk_folder(const std::string& folder, const FolderVisitor& visit) {
  for (std::vector<std::string> waiting{""}; !waiting.empty();) {
    const std::string inner = std::move(waiting.back());
    waiting.pop_back();
    std::error_code error;
    for (std::filesystem::directory_iterator entry(join(folder, inner), error), end;
         !error && entry != end; entry.increment(error)) {
      const std::string path = join(inner, entry->path().filename().native());
      const FileType type = entry->is_symlink(error)        ? FileType::Other
                            : entry->is_directory(error)    ? FileType::Directory
                            : entry->is_regular_file(error) ? FileType::Regular
                                                            : FileType::Other;
      SAVE_TRY(enters, visit(path, type));
      if (enters && type == FileType::Directory) {
        waiting.push_back(path);
      }
    }
    if (error) {
      return filesystem_error(join(folder, inner), "list", error);
    }
  }
  return {};
}

Result<std::string> real_path(const std::string& path) {
  std::error_code error;
  std::string real = std::filesystem::weakly_canonical(absolute(path), error);
  if (error) {
    return filesystem_error(path, "open", error);
  }
  real.resize(std::max<std::size_t>(real.find_last_not_of('/') + 1, 1));
  return real;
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

StagedFolder::StagedFolder(std::string path, std::string destination)
    : path_(std::move(path)), destination_(std::move(destination)) {}

StagedFolder::~StagedFolder() {
  // If this fails, the next write or wipe deletes the folder.
  [[maybe_unused]] const Result<void> removed = remove_folder(path_);
  remove_directory_if_empty(parent_of(path_));
}

Result<void> StagedFolder::start() {
  SAVE_CHECK(make_directories(parent_of(path_)));
  SAVE_CHECK(remove_folder(path_));
  // Until finish(), only this mode keeps others from the files of a private folder.
  if (::mkdir(path_.c_str(), file_identity(destination_).empty() ? 0777 : S_IRWXU) != 0) {
    return system_error(path_, "make the folder");
  }
  folders_ = {""};
  return {};
}

Result<void> StagedFolder::add_folders_above(const std::string& path) {
  if (path.substr(0, path.rfind('/') + 1) == folders_.back()) {
    return {};
  }
  for (std::size_t slash = path.find('/'); slash != std::string::npos;
       slash = path.find('/', slash + 1)) {
    const std::string folder = path.substr(0, slash + 1);
    if (folders_.back().starts_with(folder)) {
      continue;
    }
    if (::mkdir(join(path_, folder).c_str(), 0777) == 0) {
      folders_.push_back(folder);
    } else if (errno != EEXIST) {
      return system_error(join(destination_, folder), "make the folder");
    }
  }
  return {};
}

Result<void> StagedFolder::add(const std::string& path, std::string_view bytes) {
  SAVE_CHECK(add_folders_above(path));
  if (path.ends_with('/')) {
    return {};
  }
  const std::string namesake = join(destination_, path);
  const Descriptor file(join(path_, path), O_WRONLY | O_CREAT | O_EXCL, 0666);
  if (!file) {
    return system_error(namesake, "write");
  }
  SAVE_CHECK(write_all(file.get(), bytes, namesake));
  written_.push_back(path);
  return take_mode_and_owner(file, join(path_, path), namesake, S_IFREG);
}

Result<void> StagedFolder::keep(const std::string& path) {
  SAVE_CHECK(add_folders_above(path));
  const std::string from = join(destination_, path);
  const std::string to = join(path_, path);
  if (::link(from.c_str(), to.c_str()) == 0) {
    return {};
  }
  std::error_code error;
  if (!std::filesystem::is_directory(std::filesystem::symlink_status(from, error))) {
    std::filesystem::copy(from, to, std::filesystem::copy_options::copy_symlinks, error);
    if (!is_link(to)) {
      written_.push_back(path);
    }
    return error ? filesystem_error(from, "copy", error) : Result<void>();
  }
  SAVE_CHECK(add_folders_above(path + '/'));
  SAVE_TRY(names, list_directory(from));
  for (const std::string& name : names) {
    SAVE_CHECK(keep(join(path, name)));
  }
  return {};
}

Result<void> StagedFolder::finish() {
  // Past this many, one sync of the whole file system is quicker than one for each.
  constexpr std::size_t kMostSyncs = 100;
  const bool syncs_each = folders_.size() + written_.size() <= kMostSyncs;
  for (std::size_t i = 0; syncs_each && i < written_.size(); ++i) {
    if (const Descriptor file(join(path_, written_[i]), O_RDONLY);
        !file || ::fsync(file.get()) != 0) {
      return system_error(join(destination_, written_[i]), "sync");
    }
  }
  for (const std::string& inner : folders_ | std::views::reverse) {
    const std::string namesake = join(destination_, inner);
    const Descriptor folder(join(path_, inner), O_RDONLY | O_DIRECTORY);
    if (!folder) {
      return system_error(namesake, "open the folder");
    }
    SAVE_CHECK(take_mode_and_owner(folder, join(path_, inner), namesake, S_IFDIR));
    // EINVAL means that the file system cannot sync a folder.
    if (syncs_each ? ::fsync(folder.get()) != 0 && errno != EINVAL
                   : inner.empty() && ::syncfs(folder.get()) != 0) {
      return system_error(namesake, "sync the folder");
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

Result<void> StagedFolder::create() const {
  // This replaces an empty folder, and nothing else.
  if (::rename(path_.c_str(), destination_.c_str()) == 0) {
    return {};
  }
  return errno == EEXIST || errno == ENOTEMPTY ? within(destination_, conflict())
                                               : system_error(destination_, "create");
}

}  // namespace save::os
