// Reads the CLI11 tree back as plain data.
#include <algorithm>

#include "cli/command_line.hpp"
#include "cli/mistakes.hpp"

namespace savetool {
namespace {

constexpr const char* kLocations =
    "A SAVE is a file, or one of these:\n"
    "  -                                    standard input or output\n"
    "  tree:FOLDER                          a whole folder as one save, like a zip\n"
    "  sqlite:PATH?slot=NAME                a row in a database\n"
    "  mysql://USER@HOST:PORT/DB?slot=NAME\n"
    "  redis://HOST:PORT/DB?slot=NAME       a key in Redis\n"
    "  prefs:PATH?slot=NAME                 a key in Unity's PlayerPrefs\n"
    "  HKCU\\Software\\COMPANY\\PRODUCT        PlayerPrefs in the Windows registry\n"
    "  @NAME                                a location from the project file, savetool.json\n"
    "The place of one save is called a slot. A folder, or a location without ?slot=, is a store of "
    "many slots, and the command runs on each of them.";

}  // namespace

const OptionInfo* CommandInfo::option(const std::string& option_name) const {
  const auto found = std::ranges::find_if(options, [&](const OptionInfo& each) {
    return std::ranges::count(each.names, option_name) > 0;
  });
  return found == options.end() ? nullptr : &*found;
}

const CommandInfo* CommandTree::find(const std::string& name) const {
  const auto found = std::ranges::find(commands, name, &CommandInfo::name);
  return found == commands.end() ? nullptr : &*found;
}

CLI::Option* CommandLine::choose(CLI::Option* option, const std::vector<std::string>& values,
                                 bool only) {
  choices_[option] = values;
  const auto check = [values](const std::string& given) {
    return std::ranges::count(values, given) > 0 ? "" : wrong_value_text(given, values);
  };
  return only ? option->check(check) : option;
}

CommandTree CommandLine::tree() const {
  const auto options_in = [&](const CLI::App& app) {
    std::vector<OptionInfo> all;
    for (const CLI::Option* option : app.get_options()) {
      const bool positional = option->get_positional();
      OptionInfo info{{},
                      option->get_items_expected_max() == 0 ? "" : option->get_type_name(),
                      option->get_description(),
                      positional && option->get_expected_max() > 1,
                      option->get_group() == kCommonGroup || option == app.get_help_ptr()};
      for (const std::string& name : option->get_snames()) {
        info.names.push_back('-' + name);
      }
      info.names.push_back(option->get_name(positional));
      if (const auto choices = choices_.find(option); choices != choices_.end()) {
        info.choices = choices->second;
      }
      all.push_back(std::move(info));
    }
    return all;
  };
  CommandTree tree{
      {.name = "savetool",
       .summary = "Inspect, compare, migrate and move game saves without changing a digit",
       .usage = "COMMAND [ARGUMENT...]",
       .about = "The exit code is 0 if the job was done, or the saves are the same or valid. It is "
                "1 if the answer is no, and 2 if the job could not be done.",
       .options = options_in(app_)},
      {},
      kLocations};
  for (const Command& command : commands_) {
    tree.commands.push_back({command.name, command.summary, command.usage, command.about,
                             command.examples, command.exit_1, command.group,
                             options_in(*app_.get_subcommand(command.name))});
  }
  return tree;
}

CommandTree command_tree() {
  return CommandLine().tree();
}

}  // namespace savetool
