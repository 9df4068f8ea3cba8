// The temporary files that killed writes to a folder's slots left behind.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "backends/file/slot_files.hpp"
#include "os/durable.hpp"

namespace save {

/// It lists the folder once, however many slots are written.
class SlotLeftovers {
 public:
  explicit SlotLeftovers(std::string folder) : folder_(std::move(folder)) {}

  /// The paths of the leftovers of a slot that holds `bundle`.
  Result<std::vector<std::string>> of(const SlotFiles& files, const Bundle& bundle);
  /// Deletes the leftovers that no running writer is using. It is called after a successful write,
  /// so a failure is not reported.
  void remove_abandoned(const SlotFiles& files, const Bundle& bundle);

 private:
  Result<os::Leftovers*> listing();

  std::string folder_;
  std::optional<os::Leftovers> listing_;
};

}  // namespace save
