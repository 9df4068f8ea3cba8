// The backup of a slot's files: `.savetool/<file name>~/<digest><part>.old` in their folder.
//
// The digest is that of the bundle that replaced those files, so a slot's content alone determines
// which backup is current. After a crash between writing the backup and writing the slot, the
// previous backup still applies.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "save/backend.hpp"
#include "save/bundle.hpp"
#include "save/result.hpp"

namespace save {

class FileBackups {
 public:
  static constexpr std::string_view kMarkFile = "run";

  explicit FileBackups(const std::string& file);

  /// Stores the backup of a write that is about to happen, and its mark.
  Result<void> keep(const SlotWrite& write) const;
  /// See SaveBackend::backup.
  Result<std::optional<Bundle>> find(const Bundle& current, std::size_t max_size) const;
  Result<std::vector<std::string>> files() const;
  /// Reads the file `run` beside the backups. See SlotWrite::mark.
  Result<std::string> mark() const;
  /// See check_none_set_aside(). The error names `location`.
  Result<void> check_movable(const std::string& location) const;
  /// Deletes every backup but the one that `current` replaced. With no `current`, it also deletes
  /// the mark and the copies that were set aside.
  Result<void> prune(const std::optional<Bundle>& current) const;

 private:
  std::string prefix_for(const Bundle& replacement) const;
  Result<void> write_file(const std::string& path, std::string_view bytes) const;

  std::string file_;
  std::string folder_;
};

}  // namespace save
