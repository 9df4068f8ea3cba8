// Reads the files of a tree on disk, and changes them atomically.
//
// The game reads the folder itself, so a journal could not hide a partial write from it. A single
// file is replaced by a rename. For any other change, a new folder is built beside the old one, and
// the two are swapped.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "formats/archives/archive.hpp"

namespace save {

struct FolderState {
  FileMap files;
  std::vector<std::string> left_out;  ///< Paths in the folder that are not part of the save.
};

class TreeFolder {
 public:
  using Action = std::function<Result<void>()>;

  /// Errors name `location`. `folder` is absolute, with no links.
  TreeFolder(std::string location, std::string folder, std::size_t max_size);

  /// A missing folder has no files.
  Result<FolderState> read() const { return read_state(folder_); }
  /// Fails with Conflict unless the folder still holds `now`. `prepare` runs after the new files
  /// are written, just before the folder changes. The caller holds the lock of the folder's parent.
  Result<void> change(const FolderState& now, const FileMap& next, const Action& prepare) const;
  /// Refused if the working directory is in the folder, since replacing that would leave the user's
  /// shell in a deleted one.
  Result<void> check_not_in_use() const;
  /// See os::StagedFolder::recover().
  Result<void> recover() const;
  /// Where the next state is built, and where a killed write may leave it.
  const std::string& staging() const { return staging_; }

 private:
  Result<FolderState> read_state(const std::string& folder) const;
  Result<void> check_changeable(const FileMap& now, const FileMap& next) const;
  Result<void> check_folder_writable(const std::string& path) const;
  Result<void> check_holds(const std::string& folder, const FileMap& files) const;
  Result<void> cannot_hold(const FileMap& before) const;
  Result<void> replace_folder(const FolderState& now, const FileMap& next,
                              const Action& prepare) const;
  Result<void> replace_file(const FolderState& now, const FileMap::value_type& file,
                            const Action& prepare) const;

  std::string location_;
  std::string folder_;
  std::string staging_;
  std::size_t max_size_;
};

}  // namespace save
