// Reads the CLI11 tree back as plain data.
#include "command_line.hpp"

namespace savetool {

CLI::Option* CommandLine::choose(CLI::Option* option, const std::vector<std::string>& values,
                                 bool only) {
  choices_[option] = values;
  return only ? option->check(CLI::IsMember(values).description("")) : option;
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
                      option->get_group() == kCommonGroup};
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
  CommandTree tree{{"savetool", app_.get_description(), "", "", options_in(app_)}, {}, kLocations};
  for (const Command& command : commands_) {
    tree.commands.push_back({command.name, command.summary, command.example, command.no,
                             options_in(*app_.get_subcommand(command.name))});
  }
  return tree;
}

CommandTree command_tree() {
  return CommandLine().tree();
}

}  // namespace savetool
