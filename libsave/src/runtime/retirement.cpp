#include "runtime/retirement.hpp"

#include <utility>
#include <vector>

#include "save/retired.hpp"

namespace save {

void Retirement::load(const std::string& slot, const Bundle& bundle) {
  std::erase_if(unwritten_, [&](const auto& entry) {
    return entry.first != slot || !ids_.contains(entry.second);
  });
  ids_.clear();
  lifted_.clear();
  absorb(bundle);
  for (const auto& entry : unwritten_) {
    ids_.insert(entry.second);
  }
}

void Retirement::absorb(const Bundle& bundle) {
  for (const std::string& id : read_retired(bundle).ids) {
    if (!lifted_.contains(id)) {
      ids_.insert(id);
    }
  }
}

Result<void> Retirement::retire(const std::string& slot, const std::string& id) {
  SAVE_CHECK(save::retire({}, {&id, 1}));
  ids_.insert(id);
  lifted_.erase(id);
  unwritten_.emplace(slot, id);
  return {};
}

void Retirement::unretire(const std::string& id) {
  ids_.erase(id);
  lifted_.insert(id);
}

void Retirement::forget() {
  lifted_.merge(std::exchange(ids_, {}));
}

Result<Bundle> Retirement::onto(Bundle bundle) const {
  return save::retire(
      save::unretire(std::move(bundle), std::vector(lifted_.begin(), lifted_.end())),
      std::vector(ids_.begin(), ids_.end()));
}

}  // namespace save
