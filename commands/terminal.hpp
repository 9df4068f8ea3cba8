// Whether a person is at the other end of a standard stream.
#pragma once

#include <unistd.h>

namespace savetool {

inline bool input_is_terminal() {
  return ::isatty(STDIN_FILENO) != 0;
}

inline bool output_is_terminal() {
  return ::isatty(STDOUT_FILENO) != 0;
}

inline bool errors_are_terminal() {
  return ::isatty(STDERR_FILENO) != 0;
}

}  // namespace savetool
