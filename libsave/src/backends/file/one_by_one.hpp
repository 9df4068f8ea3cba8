// A backend with no transactions, for which a batch is one write after another.
#pragma once

#include <span>
#include <vector>

#include "save/backend.hpp"

namespace save {

class OneByOneBackend : public SaveBackend {
 public:
  Result<void> write(const SlotId& slot, const Bundle& next, const std::optional<Bundle>& previous,
                     Backup backup) final {
    return write_one({slot, next, previous, backup});
  }

  std::vector<Result<void>> write_many(std::span<const SlotWrite> writes) final {
    std::vector<Result<void>> results;
    results.reserve(writes.size());
    for (const SlotWrite& each : writes) {
      results.push_back(write_one(each));
    }
    return results;
  }

 private:
  /// Unlike write(), this also receives SlotWrite::mark and SlotWrite::sound_backup.
  virtual Result<void> write_one(const SlotWrite& write) = 0;
};

}  // namespace save
