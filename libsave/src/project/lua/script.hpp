// What steps, checks and conditions share: their limits, and compiling.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "project/lua/sandbox.hpp"

namespace save::lua {

/// For a script that is given this many bytes of JSON.
Limits limits_for(std::size_t bytes, std::optional<std::chrono::milliseconds> timeout = {});

/// The bytecode. `file` names the script in messages.
Result<std::string> compile(const std::string& file, std::string_view script);
/// Pushes the function that compile() made.
void push_compiled(lua_State* state, std::string_view code);

}  // namespace save::lua
