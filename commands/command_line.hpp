// The CLI11 tree. CLI11 is slow to compile, so only the cli*.cpp files include this.
#pragma once

#include <CLI/CLI.hpp>
#include <memory>

#include "command_tree.hpp"
#include "commands.hpp"
#include "shell/quoting.hpp"

namespace savetool {

inline constexpr const char* kLocations =
    "A SAVE is a file, - for standard input, @NAME from the project file, or one of\n"
    "  prefs:PATH?slot=NAME     mysql://USER@HOST:PORT/DB?slot=NAME\n"
    "  sqlite:PATH?slot=NAME    redis://HOST:PORT/DB?slot=NAME\n"
    "  tree:FOLDER, which takes a folder and all below it as one save, like a zip\n"
    "  HKCU\\Software\\COMPANY\\PRODUCT, for PlayerPrefs in the registry of Windows\n"
    "A folder, or a location with no slot, is a store: the command runs on each save in it.";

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
  // Declaring every command takes a fifth of a small diff's time. So if the first argument names a
  // command, only that one is declared.
  explicit CommandLine(std::string first_argument = {});

  Exit run(const std::vector<std::string>& arguments);
  CommonOptions& common() { return common_; }
  CommandTree tree() const;
  // Sets the values that completion offers. With `only`, any other value is an error.
  CLI::Option* choose(CLI::Option* option, const std::vector<std::string>& values,
                      bool only = true);

  struct Command {
    const char* name;
    const char* summary;
    const char* example;
    const char* verdict;  // The JSON field that is false after a failure.
    unsigned takes;
    const char* no = "";  // What exit code 1 means.
  };

  // `declare` adds the command's own options, and returns the one that errors are reported against.
  template <class Options, class Declare>
  void add(const Command& command, Outcome (*run_command)(Context&, const Options&),
           Declare declare) {
    if (!only_.empty() && only_ != command.name) {
      return;
    }
    auto options = std::make_shared<Options>();
    CLI::App& app = *app_.add_subcommand(command.name, command.summary);
    app.group("Commands");
    commands_.push_back(command);
    const std::string* subject = declare(app, *options);
    add_common(app, command.takes);
    app.footer("");  // It has inherited the program's.
    app.footer([command] {
      return "Example:\n" + for_users_shell(command.example) + "\n\n" + kLocations;
    });
    app.final_callback([this, command, run_command, options, subject] {
      verdict_ = command.verdict;
      takes_ = command.takes;
      name_ = command.name;
      reports_ = app_.get_subcommand(command.name)->get_option_no_throw("--report") != nullptr;
      subject_ = subject == nullptr ? "" : *subject;
      chosen_ = [=](Context& context) { return run_command(context, *options); };
    });
  }

 private:
  Exit usage_error(std::string message);
  void add_common(CLI::App& app, unsigned takes);

  CLI::App app_{"Inspects, compares, migrates and moves game saves without changing a digit.",
                "savetool"};
  std::string only_;
  std::vector<Command> commands_;
  std::map<const CLI::Option*, std::vector<std::string>> choices_;
  CommonOptions common_;
  std::function<Outcome(Context&)> chosen_;
  std::string verdict_;
  std::string subject_;
  std::string name_;
  unsigned takes_ = 0;
  bool reports_ = false;
};

void add_commands(CommandLine& line);

// Adds an option that may be repeated, and takes one whole value each time. By default, CLI11 would
// split a path like [0] as a list.
inline CLI::Option* repeatable(CLI::App& app, const std::string& name,
                               std::vector<std::string>& values, const std::string& type,
                               const std::string& help) {
  return app
      .add_option_function<std::vector<std::string>>(
          name,
          [&values](const std::vector<std::string>& given) {
            values.insert(values.end(), given.begin(), given.end());
          },
          help)
      ->allow_extra_args(false)
      ->type_name(type);
}

}  // namespace savetool
