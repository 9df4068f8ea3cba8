#include "backends/file/file_backups.hpp"

#include <algorithm>

#include "backends/file/slot_files.hpp"
#include "backends/set_aside.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "os/durable.hpp"
#include "os/files.hpp"
#include "os/storage_errors.hpp"

namespace save {
namespace {

constexpr std::string_view kBackupEnding = ".old";
constexpr std::string_view kSetAsideEnding = ".kept";

}  // namespace

FileBackups::FileBackups(const std::string& file) : file_(file), folder_(own_folder(file)) {}

std::string FileBackups::prefix_for(const Bundle& replacement) const {
  return os::join(folder_, digest(replacement));
}

Result<void> FileBackups::write_file(const std::string& path, std::string_view bytes) const {
  SAVE_TRY(pending, os::PendingFile::write(path, bytes, file_));
  return pending.replace();
}

Result<void> FileBackups::keep(const SlotWrite& write) const {
  SAVE_CHECK(os::make_directories(folder_));
  for (const auto& [name, bytes] : set_aside_by(write)) {
    SAVE_CHECK(write_file(os::join(folder_, name + std::string(kSetAsideEnding)), bytes.view()));
  }
  const std::string prefix = prefix_for(write.next);
  const Bundle& backup = write.sound_backup ? *write.sound_backup : *write.previous;
  const auto path_of = [&](const std::string& part) {
    return prefix + part + std::string(kBackupEnding);
  };
  SAVE_TRY(paths, files());
  for (const std::string& path : paths) {
    // Files with this prefix and other part names were left by an attempt that failed.
    if (path.starts_with(prefix) && std::ranges::none_of(backup.parts, [&](const auto& part) {
          return path == path_of(part.first);
        })) {
      SAVE_CHECK(os::remove_file(path));
    }
  }
  // The main part is written last, so a backup that has its main part is complete.
  for (auto part = backup.parts.rbegin(); part != backup.parts.rend(); ++part) {
    SAVE_CHECK(write_file(path_of(part->first), part->second.view()));
  }
  return write.mark.empty() ? Result<void>() : write_file(os::join(folder_, kMarkFile), write.mark);
}

Result<std::optional<Bundle>> FileBackups::find(const Bundle& current, std::size_t max_size) const {
  SAVE_TRY(paths, files());
  std::erase_if(paths, [](const std::string& path) { return !path.ends_with(kBackupEnding); });
  std::string prefix = prefix_for(current);
  if (current.parts.empty()) {
    // A killed write may leave two backups, so take the newer. The main part has an empty name, so
    // its file is `<digest>.old`.
    std::optional<std::int64_t> latest;
    for (const std::string& path : paths) {
      const std::int64_t time = os::time_of_change(path);
      if (path.size() == prefix.size() + kBackupEnding.size() && (!latest || time > *latest)) {
        latest = time;
        prefix = path.substr(0, prefix.size());
      }
    }
  }
  Bundle backup;
  for (const std::string& path : paths) {
    if (path.starts_with(prefix)) {
      SAVE_TRY(bytes, os::read_file(path, max_size));
      if (!bytes) {
        return within(path, conflict());
      }
      backup.parts.emplace(
          path.substr(prefix.size(), path.size() - prefix.size() - kBackupEnding.size()), *bytes);
    }
  }
  if (paths.empty() || !backup.parts.empty()) {
    return paths.empty() ? std::nullopt : std::optional(backup);
  }
  Error error = within(file_, stale_backup());
  error.message += ". The older bytes are in " + folder_;
  return error;
}

Result<std::vector<std::string>> FileBackups::files() const {
  SAVE_TRY(names, os::list_directory(folder_));
  for (std::string& name : names) {
    name = os::join(folder_, name);
  }
  return std::move(names);
}

Result<std::string> FileBackups::mark() const {
  SAVE_TRY(bytes, os::read_file(os::join(folder_, kMarkFile), kDefaultMaxSize));
  return std::string(bytes.value_or(Bytes()).view());
}

Result<void> FileBackups::check_movable(const std::string& location) const {
  SAVE_TRY(names, os::list_directory(folder_));
  return check_none_set_aside(location, names, folder_);
}

Result<void> FileBackups::prune(const std::optional<Bundle>& current) const {
  SAVE_TRY(paths, files());
  const std::string wanted = current && !paths.empty() ? prefix_for(*current) : "";
  for (const std::string& path : paths) {
    if (wanted.empty() || (!path.starts_with(wanted) && os::name_of(path) != kMarkFile &&
                           !path.ends_with(kSetAsideEnding))) {
      SAVE_CHECK(os::remove_file(path));
    }
  }
  os::remove_directory_if_empty(folder_);
  os::remove_directory_if_empty(os::parent_of(folder_));
  return {};
}

}  // namespace save
