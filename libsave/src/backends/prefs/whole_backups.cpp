#include "backends/prefs/whole_backups.hpp"

#include "backends/file/file_backups.hpp"
#include "formats/syntax/prefs/file.hpp"
#include "os/files.hpp"

namespace save::prefs {

Result<std::vector<std::string>> WholeBackups::files_with(const std::string& key) {
  if (!known_) {
    SAVE_TRY(files, FileBackups(file_).files());
    Known found{files};
    for (const std::string& path : files) {
      SAVE_TRY(bytes, os::read_file(path, kDefaultMaxSize));
      if (const Result<FilePtr> old = File::read(bytes.value_or(Bytes()))) {
        for (const Entry& entry : (*old)->entries) {
          found.keys.insert(entry.key);
        }
      } else if (os::name_of(path) != FileBackups::kMarkFile) {
        found.has_unreadable = true;
      }
    }
    known_ = std::move(found);
  }
  return known_->has_unreadable || known_->keys.contains(key) ? known_->files
                                                              : std::vector<std::string>();
}

Result<void> WholeBackups::remove_if_with(const std::string& key) {
  SAVE_TRY(files, files_with(key));
  if (files.empty()) {
    return {};
  }
  forget();
  return FileBackups(file_).prune(std::nullopt);
}

}  // namespace save::prefs
