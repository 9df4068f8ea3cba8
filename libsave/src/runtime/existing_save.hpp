// How a game reads and writes a slot that may well be empty.
#pragma once

#include <optional>

#include "save/save_system.hpp"
#include "save/store.hpp"

namespace save {

/// None for an empty slot.
Result<std::optional<Bundle>> occupant(const Slot& slot);
/// Writes `next` in the place of `current`, which occupant() gave.
Result<void> supplant(const Slot& slot, const std::optional<Bundle>& current, Bundle next,
                      Replace replace);
/// A refusal, with what a game can do about it.
Error with_way_to_replace(Error error);

}  // namespace save
