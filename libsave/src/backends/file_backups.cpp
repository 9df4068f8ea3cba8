#include "backends/file_backups.hpp"

#include "backends/slot_files.hpp"
#include "core/error.hpp"
#include "core/hash.hpp"
#include "os/durable.hpp"
#include "os/files.hpp"

namespace save {
namespace {

constexpr std::string_view kEnding = ".old";
constexpr std::string_view kMarkFile = "run";

}  // namespace

FileBackups::FileBackups(const std::string& file) : file_(file), folder_(own_folder(file)) {}

std::string FileBackups::prefix_for(const Bundle& replacement) const {
  return os::join(folder_, digest(replacement));
}

Result<void> FileBackups::keep(const Bundle& previous, const Bundle& next) const {
  const std::string prefix = prefix_for(next);
  SAVE_TRY(paths, files());
  for (const std::string& path : paths) {
    if (path.starts_with(prefix)) {
      SAVE_CHECK(os::remove_file(path));  // From an attempt that failed, perhaps with other parts.
    }
  }
  SAVE_CHECK(os::make_directories(folder_));
  for (const auto& [part, bytes] : previous.parts) {
    SAVE_TRY(pending,
             os::PendingFile::write(prefix + part + std::string(kEnding), bytes.view(), file_));
    SAVE_CHECK(pending.replace());
  }
  return {};
}

Result<std::optional<Bundle>> FileBackups::find(const Bundle& current, std::size_t max_size) const {
  const std::string prefix = prefix_for(current);
  SAVE_TRY(paths, files());
  std::erase_if(paths, [](const std::string& path) { return !path.ends_with(kEnding); });
  Bundle backup;
  for (const std::string& path : paths) {
    if (path.starts_with(prefix)) {
      SAVE_TRY(bytes, os::read_file(path, max_size));
      if (!bytes) {
        return within(path, conflict());
      }
      backup.parts.emplace(path.substr(prefix.size(), path.size() - prefix.size() - kEnding.size()),
                           *bytes);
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

Result<void> FileBackups::set_mark(const std::string& mark) const {
  SAVE_TRY(pending, os::PendingFile::write(os::join(folder_, kMarkFile), mark, file_));
  return pending.replace();
}

Result<std::string> FileBackups::mark() const {
  SAVE_TRY(bytes, os::read_file(os::join(folder_, kMarkFile), kDefaultMaxSize));
  return std::string(bytes.value_or(Bytes()).view());
}

Result<void> FileBackups::prune(const std::optional<Bundle>& current) const {
  SAVE_TRY(paths, files());
  const std::string wanted = current && !paths.empty() ? prefix_for(*current) : "";
  for (const std::string& path : paths) {
    if (wanted.empty() || (!path.starts_with(wanted) && os::name_of(path) != kMarkFile)) {
      SAVE_CHECK(os::remove_file(path));
    }
  }
  os::remove_directory_if_empty(folder_);
  os::remove_directory_if_empty(os::parent_of(folder_));
  return {};
}

}  // namespace save
