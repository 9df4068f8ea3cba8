// The help and options of the commands about savetool itself.
#include <iostream>

#include "cli/arguments.hpp"
#include "cli/help.hpp"
#include "cli/mistakes.hpp"

namespace savetool {
namespace {

struct HelpOptions {
  std::string command;
};

Outcome run_help(Context& /*context*/, const HelpOptions& options) {
  const CommandTree tree = command_tree();
  if (!options.command.empty() && tree.find(options.command) == nullptr) {
    return save::Error{save::ErrorCode::Usage, unknown_word_text(tree, "", options.command)};
  }
  print_help(std::cout, tree, options.command);
  return Exit::Done;
}

void add_help(CommandLine& line) {
  const CommandLine::Command command{.name = "help",
                                     .summary = "Show the examples and options of a command",
                                     .usage = "[COMMAND]",
                                     .about = "Without a command, it lists them all.",
                                     .examples = "  savetool help diff",
                                     .loads_project_first = false};
  line.add(command, run_help, [](CLI::App& app, HelpOptions& options) {
    app.add_option("COMMAND", options.command, "The command to explain")->type_name("");
    return nullptr;
  });
}

void add_completion(CommandLine& line) {
  const CommandLine::Command command{
      .name = "completion",
      .summary = "Print a script that sets up Tab completion",
      .usage = "SHELL",
      .about =
          "It completes commands, options, slots and sections. Put the line for your shell in its "
          "start-up file.",
      .examples =
          "  source <(savetool completion bash)\n"
          "  source <(savetool completion zsh)\n"
          "  savetool completion fish | source\n"
          "  savetool completion powershell | Out-String | Invoke-Expression",
      .loads_project_first = false};
  line.add(command, run_completion, [&line](CLI::App& app, CompletionOptions& options) {
    line.choose(positional(app, "SHELL", options.shell, "bash, zsh, fish or powershell"),
                {"bash", "zsh", "fish", "powershell"});
    return nullptr;
  });
}

}  // namespace

void add_help_commands(CommandLine& line) {
  line.start_group("Get help");
  add_help(line);
  add_completion(line);
}

}  // namespace savetool
