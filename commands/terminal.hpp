// Whether a person is at the other end of a standard stream.
#pragma once

#include <sys/ioctl.h>
#include <unistd.h>
#include <cstddef>
#include <string>
#include <string_view>

namespace savetool {

/// The value of an environment variable. Empty if it is not set.
std::string_view environment(const char* name);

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

/// A save's bytes for standard output. A pipe or a file gets them exactly. On a terminal, control
/// characters other than line ends and tabs are escaped.
std::string for_output(std::string_view bytes);

}  // namespace savetool
