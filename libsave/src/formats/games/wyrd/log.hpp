// Reads a slot's log segments as one log, and decides how much of it can be trusted.
//
// The game's merger stops at damage and continues with the next segment, which produces a state
// that never existed. Here that is an error, unless the damage is entirely outside the requested
// ticks.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "save/wyrd.hpp"

namespace save::wyrd {

struct Log {
  std::vector<Event> events;  ///< The events to apply, in order. They point into the bundle.
  World world;
  std::vector<Finding> findings;
};

Result<Log> read_log(const Bundle& bundle, std::int32_t checkpoint_tick,
                     std::optional<std::int32_t> tick);

}  // namespace save::wyrd
