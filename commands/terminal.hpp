// Whether a person is at the other end of a standard stream.
#pragma once

#include <sys/ioctl.h>
#include <unistd.h>
#include <cstddef>

namespace savetool {

inline bool input_is_terminal() {
  return ::isatty(STDIN_FILENO) != 0;
}

inline bool output_is_terminal() {
  return ::isatty(STDOUT_FILENO) != 0;
}

/// 0 if standard output is no terminal.
inline std::size_t output_columns() {
  winsize size{};
  return ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

inline bool errors_are_terminal() {
  return ::isatty(STDERR_FILENO) != 0;
}

}  // namespace savetool
