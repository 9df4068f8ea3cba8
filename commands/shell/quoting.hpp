// Words and commands that users can paste into their shell. A word may come from a save.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace savetool {

/// Always in quotes.
std::string quoted_word(std::string_view word);
/// A word is quoted only if it has to be.
std::string shell_command(const std::vector<std::string>& words);
/// Puts ./ before a path that would be read as an option.
std::string as_argument(const std::string& path);
/// Examples that are written for bash, with their quoted words quoted again for the user's shell.
std::string for_users_shell(std::string_view examples);

}  // namespace savetool
