// The game's commands. The island is saved in slots, and the sea is logged as it changes.
#pragma once

#include <string>

#include "save/runtime.hpp"

namespace lantern {

/// Loads the store's newest intact save if it has one, plays a night, and saves.
save::Result<void> play(const std::string& store, int release);
/// Prints a line for each save and autosave.
save::Result<void> menu(const std::string& store);
/// Loads a save with the latest release's steps, and prints what they did.
save::Result<void> trace(const std::string& location);
/// Prints "state TICK CHECKSUM" before each tick is committed, and "flushed TICK" now and then.
save::Result<void> sail(const std::string& file, int ticks);
/// Prints "state TICK CHECKSUM" for what the files hold.
save::Result<void> look(const std::string& file);

}  // namespace lantern
