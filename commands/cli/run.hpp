// The entry point of savetool.
#pragma once

namespace savetool {

/// Runs one command, given the arguments of main(), and returns the exit code.
int run(int count, char** words);

}  // namespace savetool
