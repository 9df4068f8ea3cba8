// What to type next, for someone who is exploring a save that they do not know.
#pragma once

#include <optional>
#include <string>

#include "save/result.hpp"

namespace savetool {

struct NextCommand {
  std::string purpose;  ///< The sentence before the command, without its colon.
  std::string command;
};

/// For a save that could not be read. None if the error is not about an unknown format.
std::optional<NextCommand> next_after(const std::string& location, const save::Error& error);

}  // namespace savetool
