#include "runtime/slots/retired_ids.hpp"

#include <utility>
#include <vector>

#include "save/retired.hpp"

namespace save {

void RetiredIds::load(const std::string& slot, const Bundle& bundle) {
  SlotList list = std::move(slots_[slot]);
  std::erase_if(list.unwritten, [&](const std::string& id) { return !ids_.contains(id); });
  for (auto& entry : slots_) {
    entry.second.unwritten.clear();
  }
  ids_ = list.unwritten;
  slots_[slot] = {{}, std::move(list.unwritten)};
  absorb(slot, bundle);
}

void RetiredIds::absorb(const std::string& slot, const Bundle& bundle) {
  SlotList& list = slots_[slot];
  for (const std::string& id : read_retired(bundle).ids) {
    if (list.seen.insert(id).second && !list.unwritten.contains(id)) {
      ids_.insert(id);
    }
  }
}

Result<void> RetiredIds::retire(const std::string& slot, const std::string& id) {
  SAVE_CHECK(save::retire({}, {&id, 1}));
  ids_.insert(id);
  slots_[slot].unwritten.insert(id);
  return {};
}

void RetiredIds::unretire(const std::string& slot, const std::string& id) {
  ids_.erase(id);
  slots_[slot].unwritten.insert(id);
}

void RetiredIds::forget() {
  ids_.clear();
}

void RetiredIds::rename(const std::string& from, const std::string& to) {
  slots_[to] = std::exchange(slots_[from], {});
}

Result<Bundle> RetiredIds::with_all(Bundle bundle) const {
  std::vector<std::string> unretired = read_retired(bundle).ids;
  std::erase_if(unretired, [&](const std::string& id) { return contains(id); });
  return save::retire(save::unretire(std::move(bundle), unretired),
                      std::vector(ids_.begin(), ids_.end()));
}

Result<Bundle> RetiredIds::with_changes(const std::string& slot, Bundle bundle) const {
  std::vector<std::string> added;
  std::vector<std::string> unretired;
  if (const auto list = slots_.find(slot); list != slots_.end()) {
    for (const std::string& id : list->second.unwritten) {
      (contains(id) ? added : unretired).push_back(id);
    }
  }
  return save::retire(save::unretire(std::move(bundle), unretired), added);
}

void RetiredIds::mark_seen(const std::string& slot, const Bundle& bundle) {
  const std::vector<std::string> ids = read_retired(bundle).ids;
  slots_[slot].seen.insert(ids.begin(), ids.end());
}

void RetiredIds::mark_written(const std::string& slot, const Bundle& bundle) {
  slots_.erase(slot);
  mark_seen(slot, bundle);
}

}  // namespace save
