// Explains a mistake in the command line, and suggests what the user probably meant.
#pragma once

#include <string>
#include <vector>

#include "cli/command_tree.hpp"

namespace savetool {

/// For an unknown command, an unknown option or a surplus argument. `command` is empty if none came
/// before `word`.
std::string unknown_word_text(const CommandTree& tree, const std::string& command,
                              const std::string& word);

std::string wrong_value_text(const std::string& given, const std::vector<std::string>& allowed);

/// The words that were given for one positional argument.
struct GivenArgument {
  std::string name;
  bool takes_many;
  std::vector<std::string> words;
};

/// If a SAVE does not exist and another argument names one that does, this gives the corrected
/// command. Otherwise it is empty. `line` has all the program's arguments.
std::string wrong_order_text(const std::string& command, const std::vector<GivenArgument>& given,
                             std::vector<std::string> line);

}  // namespace savetool
