// Reads a slot of a folder: finds its companions, and reads them all as they were at one moment.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "save/backend.hpp"

namespace save {

class SlotReader {
 public:
  SlotReader(std::string folder, BackendOptions options)
      : folder_(std::move(folder)), options_(std::move(options)) {}

  std::string path_of(const SlotId& slot) const;
  /// Tries again if a running game merges the slot's log meanwhile.
  Result<std::optional<Bundle>> read(const SlotId& slot);
  /// Parts that equal those of `likely` share its memory.
  Result<std::optional<Bundle>> read_once(const SlotId& slot, const Bundle& likely);
  /// Fails with Conflict unless the slot holds `expected`.
  Result<void> expect(const SlotId& slot, const std::optional<Bundle>& expected);
  /// Call it after writing a log segment, so that the next read lists the folder again.
  void forget_logs() { logs_.reset(); }

 private:
  Result<std::vector<std::string>> log_parts(const std::string& file_name, bool fresh);

  std::string folder_;
  BackendOptions options_;
  std::optional<std::map<std::string, std::vector<std::string>>> logs_;  // See find_logs().
};

}  // namespace save
