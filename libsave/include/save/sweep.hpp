// Goes through a whole store, however large: in batches, on several threads, and in constant
// memory.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "save/bundle.hpp"
#include "save/export.hpp"
#include "save/result.hpp"
#include "save/store.hpp"

namespace save {

/// One of `count` subsets of a store. Each slot is in exactly one, by its name alone.
struct SAVE_API Shard {
  /// The XXH3-64 of the name, modulo `count`, is `index`. That never changes.
  bool has(std::string_view slot_name) const;

  std::size_t index = 0;
  std::size_t count = 1;
};

/// Which slots to visit, and where to write them.
struct SweepOptions {
  std::vector<std::string> globs{};  ///< As in Store::select().
  Shard shard{};
  std::size_t jobs = 1;                ///< Threads, counting the caller's.
  std::optional<Store> destination{};  ///< None: in place.
  bool overwrite = false;              ///< As in PutOptions.
  /// Recorded with each backup, for Slot::last_run(). May be empty.
  std::string run{};
  /// Called before each batch is written, with the number of slots so far and the estimated
  /// progress from 0 to 1. Returning false ends the sweep.
  std::function<bool(std::size_t slots, double fraction)> keep_going{};
  /// Called with each entry of the store that is not a save.
  std::function<void(const std::string&)> skipped{};
  /// Called with each slot whose damaged save was replaced while its intact backup was kept. It
  /// runs on the caller's thread, before that slot's `finish`.
  std::function<void(const Slot&)> kept_backup{};
  /// If set, only the slots of these names, or in a folder of these file names. A name that the
  /// store lacks is planned last, with a NotFound error in place of what was read.
  std::optional<std::vector<std::string>> names{};
  /// Refuse to replace a slot in place if `run` was the last to change it. Set this for a change
  /// that must not be applied twice.
  bool once_for_each_slot = false;
};

/// A slot's name as one line of a list, safe to print. An unusual name is quoted and escaped.
SAVE_API std::string slot_list_line(std::string_view name);
/// The names in a list of such lines. It may be UTF-16, and have a BOM, CRLF and empty lines.
SAVE_API Result<std::vector<std::string>> parse_slot_list(std::string_view text);

/// What to do with one slot.
struct SlotPlan {
  std::optional<Bundle> write{};
  /// Called on the caller's thread, in the store's order, with no outcome if there was no `write`.
  std::function<void(const Result<std::optional<WriteOutcome>>&)> finish{};
  /// The planner has parsed what was read, so the sweep need not check it for damage.
  bool read_is_sound = false;
};

/// Called with a slot, the slot that a write would go to, and what was read. All three last until
/// `finish` has returned. With more than one job, several threads call it at once, and it must then
/// use a slot only for its id and location. If the destination refuses the slot's name, that error
/// is passed in place of what was read, and nothing is written.
using Planner = std::function<SlotPlan(const Slot& slot, const Slot& place, const Result<Bundle>&)>;

/// Returns false if `keep_going` ended it. One slot's failure goes to its `finish`, and stops no
/// other. An Error concerns the whole store, and earlier batches stay written. A write that fails
/// with Error::store_wide ends the sweep after its batch, with that error if any slots are left.
///
/// Where the location is a store, a slot that is saved between its read and its write in place is
/// read and planned again, and only the last plan is finished. One that is deleted meanwhile is
/// skipped. The names of a folder's slots, source or destination, are all held in memory.
SAVE_API Result<bool> sweep(const Store& store, const SweepOptions& options, const Planner& plan);

}  // namespace save
