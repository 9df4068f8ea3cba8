// The command line.
#pragma once

#include <string>
#include <vector>

namespace savetool {

/// Runs one command, given the arguments after the program's name, and returns the exit code.
int run(const std::vector<std::string>& arguments);

}  // namespace savetool
