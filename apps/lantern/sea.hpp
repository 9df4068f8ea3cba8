// The part of the game that never stops to save: boats, in a world that is logged as it changes.
#pragma once

#include <string>

#include "save/save.hpp"

namespace lantern {

/// Prints "state TICK CHECKSUM" before each tick is committed, and "flushed TICK" now and then.
save::Result<void> sail(const std::string& file, int ticks);
/// Prints "state TICK CHECKSUM" for what the files hold.
save::Result<void> look(const std::string& file);

}  // namespace lantern
