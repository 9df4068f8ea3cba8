// Child processes that are ended at a deadline, and never outlive the call that started them.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "save/result.hpp"

namespace save::os {

struct ChildLimits {
  std::chrono::milliseconds time;
  std::size_t output;
};

struct ChildResult {
  enum class End : std::uint8_t { Exited, Signalled, TimedOut, TooMuchOutput };

  End end = End::Exited;
  int code = 0;  ///< The exit code, or the signal.
  std::string output{};
  std::string errors{};  ///< The last kilobyte of its standard error.
};

struct Program {
  std::vector<std::string> arguments;  ///< The first is looked up in PATH if it has no slash.
  std::string directory;               ///< "" is the working directory.
  std::vector<std::string> variables;  ///< NAME=VALUE, added to those of this process.
};

/// Runs the program without a shell. If it exceeds a limit, it is killed together with every
/// process that it started.
Result<ChildResult> run_program(const Program& program, std::string_view input, ChildLimits limits);

}  // namespace save::os
