#include "runtime/world/world_log.hpp"

#include <mutex>
#include <utility>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "runtime/slots/existing_save.hpp"
#include "save/wyrd.hpp"

namespace save::wyrd {
namespace {

std::string segment_part(std::int32_t start) {
  return Bundle::kLog + std::to_string(start);
}

class SlotLog final : public WorldLog {
 public:
  SlotLog(std::function<Result<Slot>()> open, std::string checkpoint)
      : open_(std::move(open)), first_digest_(std::move(checkpoint)) {}

  Result<void> claim() override {
    SAVE_TRY(slot, open_());
    SAVE_TRY(bundle, slot.read());
    location_ = slot.location();
    held_ = std::move(bundle);
    return checkpoint_digest() == first_digest_ ? Result<void>() : log_replaced(location_);
  }

  Result<void> add_segment(std::int32_t start, std::string_view bytes) override {
    return change([&](Bundle& next) { next.parts[segment_part(start)] = std::string(bytes); });
  }

  Result<void> merge_segments(std::span<const std::int32_t> starts) override {
    std::unique_lock lock(mutex_);
    Bundle merging = held_.data();
    for (const std::int32_t start : starts) {
      merging.parts.insert(*held_.parts.find(segment_part(start)));
    }
    lock.unlock();
    SAVE_TRY(merged, compact(merging, {.name = location_}));
    return change([&](Bundle& next) {
      std::erase_if(next.parts,
                    [&](const auto& part) { return merging.parts.contains(part.first); });
      next.parts[Bundle::kMain] = merged.bundle.data();
    });
  }

  std::string checkpoint_digest() const override { return digest(held_.data().view()); }

 private:
  Result<void> change(const std::function<void(Bundle&)>& edit) {
    const std::scoped_lock lock(mutex_);
    Bundle next = held_;
    edit(next);
    SAVE_TRY(slot, open_());
    const Result<void> written = SlotAccess::commit(slot, {slot.id(), next, held_, Backup::Skip});
    if (!written) {
      return written.error().code == ErrorCode::Conflict ? log_replaced(location_) : written;
    }
    held_ = std::move(next);
    return {};
  }

  std::function<Result<Slot>()> open_;
  std::string first_digest_;
  std::string location_;
  std::mutex mutex_;  // It guards `held_`, and the writes that change it.
  Bundle held_;
};

}  // namespace

std::unique_ptr<WorldLog> log_in_slot(std::function<Result<Slot>()> open,
                                      std::string checkpoint_digest) {
  return std::make_unique<SlotLog>(std::move(open), std::move(checkpoint_digest));
}

Error log_replaced(const std::string& location) {
  return fail(ErrorCode::Conflict,
              "{}: another program has changed or deleted it, so the log has stopped", location);
}

}  // namespace save::wyrd
