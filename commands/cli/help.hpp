// The text of --help.
#pragma once

#include <iosfwd>
#include <string>

#include "cli/command_tree.hpp"
#include "render/console.hpp"

namespace savetool {

/// The help of a command, or of the program if there is no command called `name`.
void print_help(std::ostream& stream, const CommandTree& tree, const std::string& name);
/// What follows a usage error: the command's arguments, and where its help is.
void print_usage(const Console& out, const CommandTree& tree, const std::string& name);

}  // namespace savetool
