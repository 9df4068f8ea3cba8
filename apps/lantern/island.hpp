// The part of the game that is saved in slots: the keeper, the stores and the crates.
#pragma once

#include <string>

#include "save/save.hpp"

namespace lantern {

/// Loads the folder's first slot if it holds a save, plays a night, and saves.
save::Result<void> play(const std::string& folder, int release);
/// Loads a save with the latest release's steps, and prints what they did.
save::Result<void> trace(const std::string& location);

}  // namespace lantern
