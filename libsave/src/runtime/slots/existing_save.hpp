// Helpers with which the runtime reads and writes a slot that may be empty.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "save/save_system.hpp"
#include "save/store.hpp"

namespace save {

/// Gives the runtime access to the private members of a Slot.
struct SlotAccess {
  static SaveBackend& backend(const Slot& slot) { return *slot.backend_; }
  static Slot with_file_name(Slot slot, std::string name) {
    slot.id_.file_name = std::move(name);
    return slot;
  }
  static Result<void> commit(const Slot& slot, const SlotWrite& write) {
    SAVE_CHECK(slot.commit(write));
    return {};
  }
};

/// The location with a relative path made absolute. A game may change its working directory, and
/// its saves must not follow.
std::string anchored(const std::string& store, const SaveBackendRegistry& backends);
/// What the slot holds, or none if it is empty.
Result<std::optional<Bundle>> read_if_present(const Slot& slot);
/// Writes `next` in the place of `current`, which read_if_present() gave. `is_own` says that the
/// game itself loaded or wrote the save in `current`.
Result<void> write_over(const Slot& slot, const std::optional<Bundle>& current, Bundle next,
                        Replace replace, bool is_own);
/// Appends advice on how a game can replace the save anyway.
Error with_way_to_replace(Error error);

}  // namespace save
