// The reading side of a sweep: a store's slots with their places and bytes, a batch at a time.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "save/sweep.hpp"

namespace save {

struct SweptSlot {
  Slot slot;
  Slot place;
  std::optional<std::string> cursor;  ///< Of the page that listed it, if one did.
  Result<Bundle> read = Bundle();
  bool has_place = true;  ///< If not, `read` says why, and `place` is the slot itself.
  SlotPlan plan{};
};

struct Batch {
  std::deque<SweptSlot> slots{};  ///< A deque, since a plan refers to its slot.
  double fraction = 1;            ///< Of the store, up to its start.
};

class Batches {
 public:
  Batches(const Store& store, const SweepOptions& options) : store_(store), options_(options) {}

  /// Empty at the end.
  Result<Batch> next();
  /// None for a slot of a store that has gone since it was listed.
  std::optional<Result<Bundle>> read(const SweptSlot& each) const;

 private:
  bool can_page() const;
  Result<void> list_more();
  Result<void> enqueue(const Selection& selection, const std::optional<std::string>& cursor);

  const Store& store_;
  const SweepOptions& options_;
  std::deque<SweptSlot> listed_;
  std::size_t taken_ = 0;  // From `listed_`, while it holds the whole store.
  std::string cursor_;
  double fraction_ = 0;
  bool started_ = false;
  bool paged_ = false;
  bool found_any_ = false;
  std::size_t next_batch_size_ = 0;
};

}  // namespace save
