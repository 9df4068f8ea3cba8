// The reading side of a sweep: a store's slots with their places and bytes, a batch at a time.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>

#include "save/sweep.hpp"

namespace save {

struct SweptSlot {
  Slot slot;
  Slot place;
  std::optional<std::string> cursor;  ///< The cursor of the page that listed the slot, if any.
  Result<Bundle> read = Bundle();
  bool has_place = true;  ///< If false, `read` holds the reason, and `place` is the slot itself.
  SlotPlan plan{};
};

struct Batch {
  std::deque<SweptSlot> slots{};  ///< A deque, since a plan refers to its slot.
  double fraction = 1;            ///< How much of the store comes before this batch.
};

class Batches {
 public:
  Batches(const Store& store, const SweepOptions& options);

  /// Returns an empty batch at the end of the store.
  Result<Batch> next();
  /// Returns none if the slot has been deleted since it was listed.
  std::optional<Result<Bundle>> read(const SweptSlot& each) const;

 private:
  bool can_page() const;
  Result<void> list_more();
  bool is_named(const SlotId& id);
  void enqueue_missing();
  Result<void> enqueue(Selection selection, const std::optional<std::string>& cursor);

  const Store& store_;
  const SweepOptions& options_;
  std::map<std::string_view, bool> named_;  // For each of the options' names: has it been seen?
  std::deque<SweptSlot> listed_;
  std::size_t taken_ = 0;  // How many of `listed_` are done, if that holds the whole store.
  std::string cursor_;
  double fraction_ = 0;
  bool started_ = false;
  bool paged_ = false;
  bool found_any_ = false;
  std::size_t next_batch_size_ = 0;
};

}  // namespace save
