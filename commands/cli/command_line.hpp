// The commands and their options, declared with CLI11. CLI11 is slow to compile, so only this
// folder includes it.
#pragma once

#include <CLI/CLI.hpp>
#include <memory>

#include "cli/command_tree.hpp"
#include "commands.hpp"

namespace savetool {

inline constexpr const char* kCommonGroup = "Common options";

// One bit for each common option that only some commands take.
enum Takes : std::uint32_t {
  Nothing = 0,
  Format = 1U << 0U,  // --as and --password-file
  Match = 1U << 1U,
  Overwrite = 1U << 2U,
  Tick = 1U << 3U,
  AllowExec = 1U << 4U,
  Jobs = 1U << 5U,
  Shard = 1U << 6U,
  RunName = 1U << 7U,
  SlotList = 1U << 8U,
  Writes = Match | Jobs | Shard | RunName | SlotList,
  Everything = ~0U  // Before the command's name, every common option is accepted.
};

class CommandLine {
 public:
  /// Declaring every command takes a fifth of a small diff's time. So if the first argument names a
  /// command, only that one is declared.
  explicit CommandLine(std::string first_argument = {});

  Exit run(const std::vector<std::string>& arguments);
  CommonOptions& common() { return common_; }
  CommandTree tree() const;
  /// Sets the values that completion offers. With `only`, any other value is an error.
  CLI::Option* choose(CLI::Option* option, const std::vector<std::string>& values,
                      bool only = true);

  /// The first six members are described in CommandInfo.
  struct Command {
    const char* name;
    const char* summary;
    const char* usage;
    const char* about;
    const char* examples;
    const char* exit_1 = "";
    const char* verdict = "";  ///< The JSON field that is false after a failure.
    unsigned takes = Nothing;
    /// False if the command loads the project itself, or needs none. A command with --report does,
    /// so that an error in the project goes into the report.
    bool loads_project_first = true;
    const char* group = "";  ///< Set by add().
  };

  /// The commands that are added next are listed under this heading in the help.
  void start_group(const char* heading) { group_ = heading; }

  /// `declare` adds the command's own options, and returns the one that errors are reported
  /// against.
  template <class Options, class Declare>
  void add(const Command& command, Outcome (*run_command)(Context&, const Options&),
           Declare declare) {
    if (!only_.empty() && only_ != command.name) {
      return;
    }
    auto options = std::make_shared<Options>();
    CLI::App& app = *app_.add_subcommand(command.name);
    commands_.emplace_back(command).group = group_;
    const std::string* subject = declare(app, *options);
    add_common(app, command.takes);
    app.final_callback([this, command, run_command, options, subject] {
      chosen_ = {command, subject == nullptr ? "" : *subject,
                 [=](Context& context) { return run_command(context, *options); }};
    });
  }

 private:
  struct Chosen {
    Command command;
    std::string subject;
    std::function<Outcome(Context&)> run;
  };

  void add_commands();
  void add_common(CLI::App& app, unsigned takes);
  /// Empty if the arguments name no command.
  std::string typed_command() const;
  Exit run_chosen(const Chosen& chosen, const std::vector<std::string>& arguments);
  Exit usage_error(const std::string& message);

  CLI::App app_{"", "savetool"};
  std::string only_;
  const char* group_ = "";
  std::vector<Command> commands_;
  std::map<const CLI::Option*, std::vector<std::string>> choices_;
  CommonOptions common_;
  std::optional<Chosen> chosen_;
};

void add_reading_commands(CommandLine& line);
void add_migration_commands(CommandLine& line);
void add_editing_commands(CommandLine& line);
void add_storage_commands(CommandLine& line);
void add_help_commands(CommandLine& line);

}  // namespace savetool
