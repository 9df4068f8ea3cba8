#include "terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <csignal>

#include "save/detail/files.hpp"

namespace savetool {
namespace {

struct sigaction usual_interrupt;
struct sigaction usual_termination;

}  // namespace

std::vector<std::string> start_terminal(int count, char** arguments) {
  // Past a file size limit, a write should fail and clean up rather than end the process.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  return {arguments + 1, arguments + count};
}

bool input_is_terminal() {
  return ::isatty(STDIN_FILENO) != 0;
}

bool output_is_terminal() {
  return ::isatty(STDOUT_FILENO) != 0;
}

bool errors_are_terminal() {
  return ::isatty(STDERR_FILENO) != 0;
}

bool terminal_has_escapes() {
  return save::os::environment("TERM") != "dumb";
}

std::size_t output_columns() {
  winsize size{};
  return ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

Shell users_shell() {
  return Shell::Posix;
}

StopRequest::StopRequest() {
  struct sigaction action{};
  action.sa_handler = [](int) { asked = true; };
  action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  ::sigaction(SIGINT, &action, &usual_interrupt);
  ::sigaction(SIGTERM, &action, &usual_termination);
}

StopRequest::~StopRequest() {
  ::sigaction(SIGINT, &usual_interrupt, nullptr);
  ::sigaction(SIGTERM, &usual_termination, nullptr);
}

std::vector<std::string> expand_wildcards(const std::string& argument) {
  return {argument};
}

}  // namespace savetool
