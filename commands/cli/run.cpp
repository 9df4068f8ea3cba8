#include "cli/run.hpp"

#include <iostream>

#include "cli/command_line.hpp"
#include "shell/complete.hpp"
#include "terminal.hpp"

namespace savetool {

int run(int count, char** words) {
  const std::vector<std::string> arguments = start_terminal(count, words);
  Exit exit = Exit::Trouble;
  try {
    if (arguments.size() >= 3 && arguments[0] == "__complete") {
      std::cout << complete(arguments[1], arguments[2], arguments.size() > 3 ? arguments[3] : "");
      exit = Exit::Done;
    } else {
      exit = CommandLine(arguments.empty() ? "" : arguments[0]).run(arguments);
    }
  } catch (const std::bad_alloc&) {
    std::cerr << "error: out of memory\n";
  }
  if (!std::cout.flush()) {
    std::cerr << "error: cannot write to standard output\n";
    exit = Exit::Trouble;
  }
  return static_cast<int>(exit);
}

}  // namespace savetool
