// Changing files so that a crash at any moment leaves the old state or the new one.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "os/descriptor.hpp"
#include "save/result.hpp"

namespace save::os {

/// Bytes that are written and synced beside their destination, and not yet in its place. Unless
/// committed, they are removed again. The file is marked as in use for as long as this object
/// lives.
class PendingFile {
 public:
  /// `path` may be a link, whose target is then the destination. The new file takes the mode and
  /// owner of `like`, if that exists. If the process is killed, the temporary file is among the
  /// Leftovers of `slot`, or by default of the destination.
  static Result<PendingFile> write(const std::string& path, std::string_view bytes,
                                   const std::string& like, const std::string& slot = {});
  PendingFile(PendingFile&& other) noexcept;
  PendingFile& operator=(PendingFile&&) = delete;
  ~PendingFile();

  /// Renames it into place and syncs the folder.
  Result<void> replace();
  /// As replace(), but fails with Conflict if the destination exists by now.
  Result<void> create();

 private:
  PendingFile(std::string temporary, std::string destination, Descriptor file);
  Result<void> finish();

  std::string temporary_;  // Empty once it is gone.
  std::string destination_;
  Descriptor file_;
};

/// Whether this is the name of a PendingFile's temporary file.
bool is_pending_name(std::string_view name);

/// The pending files that killed processes left in a folder. They hold saves, so a wipe deletes
/// them too.
class Leftovers {
 public:
  static Result<Leftovers> in(const std::string& folder);
  /// The pending files that were to be renamed to `path`.
  std::vector<std::string> of(const std::string& path) const;
  /// Tries to delete each file in of(path) that no running writer has in use. The caller holds the
  /// folder's lock. An interrupted write needs none of them, since its intent file has the bytes.
  void remove_abandoned(const std::string& path);
  /// The same for one file, with a new listing of its folder.
  static void remove_abandoned_beside(const std::string& path);

 private:
  std::vector<std::string> names_;
};

/// Blocks other libsave writers to a folder for as long as the descriptor lives.
Result<Descriptor> lock_directory(const std::string& path);

/// `storage` is the state that the error reports if the sync fails.
Result<void> sync_directory(const std::string& path, StorageState storage = StorageState::Changed);

/// While the descriptor lives, no other file can get the file_identity() that this one has.
Result<Descriptor> reserve_identity(const std::string& path);

/// A file that is already gone is not an error.
Result<void> remove_file(const std::string& path);
void remove_directory_if_empty(const std::string& path);
/// Fails if the file's mode forbids changing it. A rename over the file would ignore its mode.
Result<void> check_writable(const std::string& path);
/// Where a chain of links ends, whether or not a file is there.
Result<std::string> follow_links(std::string path);

}  // namespace save::os
