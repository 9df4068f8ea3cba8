#include "cli/help.hpp"

#include <algorithm>
#include <sstream>

#include "shell/quoting.hpp"
#include "terminal.hpp"

namespace savetool {
namespace {

void print_entry(const Console& out, const std::string& term, const std::string& meaning,
                 std::size_t indent) {
  const bool is_long = term.size() + 4 > indent;
  if (is_long) {
    out.print("  " + term);
  }
  out.print_wrapped({{padded(is_long ? "" : "  " + term, indent)}, {meaning}}, indent);
}

// Indented lines are printed as they are, and the others are wrapped.
void print_paragraph(const Console& out, const std::string& text) {
  out.print("");
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    line.starts_with(' ') ? out.print(line) : out.print_wrapped({{line}}, 0);
  }
}

void print_options(const Console& out, const std::string& heading, const CommandInfo& command,
                   bool (*is_listed)(const OptionInfo&)) {
  constexpr std::size_t kIndent = 25;
  if (std::ranges::any_of(command.options, is_listed)) {
    print_paragraph(out, heading);
  }
  for (const OptionInfo& option : command.options) {
    if (is_listed(option)) {
      const std::string names =
          (option.names.size() > 1 ? option.names.front() + ", " : "") + option.names.back();
      print_entry(out,
                  names + (option.many           ? "..."
                           : option.type.empty() ? ""
                                                 : ' ' + option.type),
                  option.help, kIndent);
    }
  }
}

std::string usage_line(const CommandInfo& command) {
  return "Usage: savetool " + command.name + (command.usage.empty() ? "" : ' ' + command.usage);
}

void print_command_help(const Console& out, const CommandInfo& command) {
  out.print_wrapped({{command.summary + '.'}}, 0);
  print_paragraph(out, usage_line(command) + " [OPTION...]");
  print_paragraph(out, command.about);
  print_paragraph(out, "Examples:\n" + for_users_shell(command.examples));
  print_options(out, "Arguments:", command,
                [](const OptionInfo& each) { return each.is_positional(); });
  print_options(out, "Options:", command,
                [](const OptionInfo& each) { return !each.is_positional() && !each.common; });
  print_options(out, "Common options:", command,
                [](const OptionInfo& each) { return each.common; });
  if (!command.exit_1.empty()) {
    print_paragraph(out, "The exit code is 1 if " + command.exit_1 + '.');
  }
  print_paragraph(out, "Run savetool help to see how to name a save in a folder or a database.");
}

void print_program_help(const Console& out, const CommandTree& tree) {
  constexpr std::size_t kIndent = 19;
  out.print_wrapped({{tree.program.summary + '.'}}, 0);
  print_paragraph(out, "Usage: savetool " + tree.program.usage);
  std::string group;
  for (const CommandInfo& command : tree.commands) {
    if (command.group != group) {
      group = command.group;
      print_paragraph(out, group + ':');
    }
    print_entry(out, command.name, command.summary, kIndent);
  }
  print_paragraph(out, tree.locations);
  print_paragraph(out, tree.program.about);
  print_paragraph(out,
                  "Run savetool help COMMAND for examples and options, or savetool --version.");
}

}  // namespace

void print_help(std::ostream& stream, const CommandTree& tree, const std::string& name) {
  constexpr std::size_t kNarrowest = 60;
  constexpr std::size_t kWidest = 100;
  const std::size_t columns = output_columns();
  const Console out(&stream, false,
                    columns == 0 ? kWidest : std::clamp(columns, kNarrowest, kWidest));
  const CommandInfo* command = tree.find(name);
  command == nullptr ? print_program_help(out, tree) : print_command_help(out, *command);
}

void print_usage(const Console& out, const CommandTree& tree, const std::string& name) {
  if (const CommandInfo* command = tree.find(name)) {
    out.print(usage_line(*command));
    out.print("Run savetool help " + name + " for examples and options.");
  } else {
    out.print("Run savetool help to list the commands.");
  }
}

}  // namespace savetool
