// Walking a folder, and replacing a whole folder in one step.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "os/files.hpp"
#include "save/result.hpp"

namespace save::os {

/// Receives a path relative to the walked folder, and returns whether to enter it. A link is
/// FileType::Other.
using FolderVisitor = std::function<Result<bool>(const std::string& path, FileType type)>;

/// Visits everything below `folder`. A folder comes before its content; the order is otherwise
/// unspecified.
Result<void> walk_folder(const std::string& folder, const FolderVisitor& visit);
/// An absolute path with links resolved, forward slashes and no trailing slash. The folder need not
/// exist.
Result<std::string> real_path(const std::string& path);
/// Deletes a folder recursively, without following links. A missing folder is not an error.
Result<void> remove_folder(const std::string& path);

/// The next state of the folder `destination`, built at another path on the same file system. What
/// lies at that path is deleted with this object: the unfinished copy, or else the old folder.
class StagedFolder {
 public:
  /// The caller holds the lock of the destination's parent.
  StagedFolder(std::string path, std::string destination);
  StagedFolder(const StagedFolder&) = delete;
  StagedFolder& operator=(const StagedFolder&) = delete;
  ~StagedFolder();

  /// Replaces whatever a killed process left at the path with an empty folder.
  Result<void> start();
  /// Adds a file, or a folder if `path` ends with a slash. It takes the mode and owner of the entry
  /// with the same path in the destination. Here and in keep(), `path` is relative, and missing
  /// parent folders are created.
  Result<void> add(const std::string& path, std::string_view bytes);
  /// Carries over a file, link or folder of the destination unchanged, using hard links where
  /// possible.
  Result<void> keep(const std::string& path);
  /// Gives the folders their modes, and makes everything durable.
  Result<void> finish();

  /// Swaps places with the destination, so a second call undoes the first. Windows needs three
  /// renames for this, so see recover().
  Result<void> exchange() const;
  /// Puts the old folder back if a killed exchange() left none at `destination`. It takes the lock
  /// if it has to, so call it before taking that, and before reading the folder.
  static Result<void> recover(const std::string& path, const std::string& destination);
  /// Renames the folder to the destination. Fails with Conflict if the destination exists by now.
  Result<void> create() const;

 private:
  Result<void> add_folders_above(const std::string& path);

  std::string path_;
  std::string destination_;
  std::vector<std::string> folders_;  // Relative, each after its parent.
  std::vector<std::string> written_;
};

}  // namespace save::os
