// How a game reads and writes a slot that may well be empty.
#pragma once

#include <optional>

#include "save/save_system.hpp"
#include "save/store.hpp"

namespace save {

/// What the slot holds, or none if it is empty.
Result<std::optional<Bundle>> read_if_present(const Slot& slot);
/// Writes `next` in the place of `current`, which read_if_present() gave. `is_own` says that the
/// game itself loaded or wrote the save in `current`.
Result<void> write_over(const Slot& slot, const std::optional<Bundle>& current, Bundle next,
                        Replace replace, bool is_own);
/// Adds to a refusal how a game can replace the save anyway.
Error with_way_to_replace(Error error);

}  // namespace save
