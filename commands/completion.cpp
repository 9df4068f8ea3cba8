#include <iostream>

#include "commands.hpp"
#include "completion_scripts.hpp"

namespace savetool {

Outcome run_completion(Context& /*context*/, const CompletionOptions& options) {
  std::cout << (options.shell == "bash"  ? kBashScript
                : options.shell == "zsh" ? kZshScript
                                         : kFishScript);
  return Exit::Done;
}

}  // namespace savetool
