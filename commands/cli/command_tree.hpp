// The CLI11 tree as plain data, which the help, the man pages and the completions are made from.
#pragma once

#include <string>
#include <vector>

namespace savetool {

struct OptionInfo {
  bool is_positional() const { return !names.front().starts_with('-'); }

  std::vector<std::string> names;  ///< Such as "-o" and "--output", or "SAVE".
  std::string type;                ///< The type of its value, such as "FILE". Empty for a flag.
  std::string help;
  bool many = false;  ///< A positional argument that takes all the rest.
  bool common = false;
  std::vector<std::string> choices{};
};

struct CommandInfo {
  /// Null if the command has no such option.
  const OptionInfo* option(const std::string& option_name) const;

  std::string name;
  std::string summary;
  std::string usage;       ///< The arguments and required options that follow the name.
  std::string about;       ///< A paragraph that explains the command.
  std::string examples{};  ///< One command on each line, quoted for bash.
  std::string exit_1{};    ///< What exit code 1 means. Empty if it is never given.
  std::string group{};     ///< The heading under which it is listed.
  std::vector<OptionInfo> options{};
};

struct CommandTree {
  /// Null if there is no such command.
  const CommandInfo* find(const std::string& name) const;

  CommandInfo program;
  std::vector<CommandInfo> commands;
  std::string locations;  ///< What a SAVE can be. Indented lines form a table.
};

CommandTree command_tree();

}  // namespace savetool
