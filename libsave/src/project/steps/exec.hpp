// Steps that hand the payload to the game's own migrator, as a child process.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "project/steps/step.hpp"

namespace save {

/// The program runs in `directory`.
std::shared_ptr<const Step> make_exec_step(std::vector<std::string> arguments,
                                           std::string directory,
                                           std::optional<std::chrono::milliseconds> timeout);

}  // namespace save
