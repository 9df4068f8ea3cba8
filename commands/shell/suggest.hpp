// Finds the completions for the end of a command line. It only reads, and offers nothing after an
// error.
#pragma once

#include <string>
#include <vector>

#include "cli/command_tree.hpp"

namespace savetool {

struct Offer {
  std::string word;
  std::string help{};
};

struct Offers {
  bool files = false;  ///< The shell should complete file names itself.
  std::vector<Offer> words{};
};

/// `words` starts with the program, and ends with the word that is being typed.
Offers suggest(const CommandTree& tree, const std::vector<std::string>& words);

}  // namespace savetool
