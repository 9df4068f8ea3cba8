// What steps, checks and conditions share: their limits, compiling, and a run in a child process.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "project/lua/sandbox.hpp"

namespace save::lua {

/// For a script that is given this many bytes of JSON.
Limits limits_for(std::size_t bytes, std::optional<std::chrono::milliseconds> timeout = {});

/// The bytecode. `file` names the script in messages.
Result<std::string> compile(const std::string& file, std::string_view script);
/// Pushes the function that compile() made.
void push_compiled(lua_State* state, std::string_view code);

/// For a script that was stopped with Stop::NeedsProcess. `work` runs it again with the options
/// that it is given, in a process that is ended at the time limit.
Result<std::string> run_in_child(const std::string& file, Sandbox::Options options,
                                 const std::function<std::string(const Sandbox::Options&)>& work);

/// How a child passes on what its script printed.
std::string quoted_lines(const std::vector<std::string>& lines);
std::vector<std::string> take_quoted_lines(std::string_view& answer);

}  // namespace save::lua
