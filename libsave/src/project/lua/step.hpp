// Steps that are a Lua script with a function migrate(payload). docs/reference/lua.md is their
// manual.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "project/steps/step.hpp"

namespace save::lua {

/// `file` names the script in messages. Fails for a syntax error.
Result<std::shared_ptr<const Step>> make_step(const std::string& file, std::string_view script,
                                              std::optional<std::chrono::milliseconds> timeout);

}  // namespace save::lua
