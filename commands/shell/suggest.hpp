// What may stand at the end of a command line. Finding out only reads, and a failure is no offer.
#pragma once

#include <string>
#include <vector>

#include "command_tree.hpp"

namespace savetool {

struct Offer {
  std::string word;
  std::string help{};
};

struct Offers {
  bool files = false;  ///< The shell knows best.
  std::vector<Offer> words{};
};

/// `words` starts with the program, and ends with the word that is being typed.
Offers suggest(const CommandTree& tree, const std::vector<std::string>& words);

}  // namespace savetool
