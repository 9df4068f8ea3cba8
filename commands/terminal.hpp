// The program's arguments, the standard streams, Ctrl+C and the user's shell. The code that differs
// between platforms is in terminal/.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace savetool {

/// Prepares the standard streams, and returns the arguments after the program's name, in UTF-8.
std::vector<std::string> start_terminal(int count, char** arguments);

bool input_is_terminal();
bool output_is_terminal();
bool errors_are_terminal();
/// Whether a terminal acts on escape sequences, and does not show them.
bool terminal_has_escapes();
/// 0 if standard output is not a terminal.
std::size_t output_columns();

enum class Shell : std::uint8_t { Posix, Cmd, PowerShell };

/// The shell that started this program, as far as that can be detected.
Shell users_shell();

/// While an instance exists, the first Ctrl+C or SIGTERM only asks to stop. A second one ends the
/// process, which is as safe as any crash.
class StopRequest {
 public:
  StopRequest();
  StopRequest(const StopRequest&) = delete;
  StopRequest& operator=(const StopRequest&) = delete;
  ~StopRequest();

  static inline std::atomic<bool> asked = false;
};

/// A save's bytes for standard output. A pipe or a file gets them exactly. On a terminal, control
/// characters other than line ends and tabs are escaped.
std::string for_output(std::string_view bytes);

/// The paths that an argument with * or ? stands for, where the shell leaves that to the program.
/// Any other argument is returned as it is.
std::vector<std::string> expand_wildcards(const std::string& argument);

}  // namespace savetool
