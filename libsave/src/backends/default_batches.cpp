// The default batch operations of SaveBackend, which handle one slot at a time.
#include "save/backend.hpp"

namespace save {

std::vector<Result<void>> SaveBackend::write_many(std::span<const SlotWrite> writes) {
  std::vector<Result<void>> results;
  for (const SlotWrite& each : writes) {
    results.push_back(write(
        each.slot, each.next, each.previous,
        each.sound_backup && each.sound_backup != each.previous ? Backup::Skip : each.backup));
  }
  return results;
}

std::vector<Result<void>> SaveBackend::remove_many(std::span<const SlotRemoval> removals) {
  std::vector<Result<void>> results;
  results.reserve(removals.size());
  for (const SlotRemoval& each : removals) {
    results.push_back(remove(each.slot, each.current));
  }
  return results;
}

}  // namespace save
