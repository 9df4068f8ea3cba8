// Reads a slot's log segments as one log, and decides how much of it can be trusted.
//
// The game's merger stops at damage and goes on with the next segment, which makes a world that
// never was. Here that is an error, unless the damage lies wholly outside the ticks that are
// wanted.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "save/wyrd.hpp"

namespace save::wyrd {

struct Log {
  std::vector<Event> events;  ///< Those to apply, in order. They point into the bundle.
  World world;
  std::vector<Finding> findings;
};

Result<Log> read_log(const Bundle& bundle, std::int32_t checkpoint_tick,
                     std::optional<std::int32_t> tick);

}  // namespace save::wyrd
