#include <iostream>

#include "commands.hpp"
#include "completion_scripts.hpp"

namespace savetool {

Outcome run_completion(Context& /*context*/, const CompletionOptions& options) {
  std::cout << (options.shell == "bash"   ? kBashScript
                : options.shell == "zsh"  ? kZshScript
                : options.shell == "fish" ? kFishScript
                                          : kPowerShellScript);
  return Exit::Done;
}

}  // namespace savetool
