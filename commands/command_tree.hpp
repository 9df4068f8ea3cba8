// The CLI11 tree as plain data, which the man pages and the completions are made from.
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
  std::string name;
  std::string summary;
  std::string example{};
  std::string no{};  ///< What exit code 1 means. Empty if it is never given.
  std::vector<OptionInfo> options{};
};

struct CommandTree {
  CommandInfo program;
  std::vector<CommandInfo> commands;
  std::string locations;
};

CommandTree command_tree();

}  // namespace savetool
