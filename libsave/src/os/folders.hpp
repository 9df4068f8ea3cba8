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

/// Gets a path from the top of the walk, and says whether to enter it. A link is FileType::Other.
using FolderVisitor = std::function<Result<bool>(const std::string& path, FileType type)>;

/// Visits all that lies below `folder`, each folder before its content, in no other order.
Result<void> walk_folder(const std::string& folder, const FolderVisitor& visit);
/// An absolute path with no links, forward slashes, and none at its end. The folder need not exist.
Result<std::string> real_path(const std::string& path);
/// Deletes a folder with all below it, and follows no link. A missing folder is no error.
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
  /// Paths are relative. Both make the folders above, and a path that ends with a slash is a
  /// folder. What is added takes the mode and owner of its namesake in the destination.
  Result<void> add(const std::string& path, std::string_view bytes);
  /// Takes a file, link or folder of the destination as it is, by hard links where there are any.
  Result<void> keep(const std::string& path);
  /// Gives the folders their modes, and makes everything durable.
  Result<void> finish();

  /// Trades places with the destination, so a second call undoes the first. Windows needs three
  /// renames for this, so see recover().
  Result<void> exchange() const;
  /// Puts the old folder back if a killed exchange() left none at `destination`. It takes the lock
  /// if it has to, so call it before taking that, and before reading the folder.
  static Result<void> recover(const std::string& path, const std::string& destination);
  /// A Conflict if the destination has come to exist.
  Result<void> create() const;

 private:
  Result<void> add_folders_above(const std::string& path);

  std::string path_;
  std::string destination_;
  std::vector<std::string> folders_;  // Relative, each after its parent.
  std::vector<std::string> written_;
};

}  // namespace save::os
