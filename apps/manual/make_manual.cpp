// Writes the man pages of section 1 into a folder. `./dev manual` runs it.
#include <fstream>
#include <iostream>
#include <string>
#include <string_view>

#include "cli/command_tree.hpp"

namespace {

using savetool::CommandInfo;
using savetool::CommandTree;
using savetool::OptionInfo;

std::string roff(std::string_view text) {
  std::string out;
  for (const char c : text) {
    const bool starts_line = out.empty() || out.ends_with('\n');
    out += c == '-'                  ? "\\-"
           : c == '\\'               ? "\\e"
           : c == '\''               ? "\\(aq"
           : c == '~'                ? "\\(ti"
           : c == '.' && starts_line ? "\\&."
                                     : std::string(1, c);
  }
  return out;
}

std::string bold(std::string_view text) {
  return "\\fB" + roff(text) + "\\fR";
}

std::string slanted(std::string_view text) {
  return "\\fI" + roff(text) + "\\fR";
}

// Lines are kept short for those who read the source, as mandoc's lint asks.
std::string prose(std::string_view text) {
  constexpr std::size_t kWidth = 60;
  std::string out;
  while (text.size() > kWidth && text.rfind(' ', kWidth) != std::string_view::npos) {
    const std::size_t space = text.rfind(' ', kWidth);
    out += roff(text.substr(0, space)) + '\n';
    text.remove_prefix(space + 1);
  }
  return out + roff(text) + '\n';
}

std::string entry(const std::string& term, const std::string& meaning) {
  return ".TP\n" + term + '\n' + prose(meaning + '.');
}

// Indented lines stand as they are, and the others are prose.
std::string lines_and_prose(std::string_view text) {
  std::string out;
  bool literal = false;
  for (std::size_t end = 0; !text.empty(); text.remove_prefix(std::min(end + 1, text.size()))) {
    end = std::min(text.find('\n'), text.size());
    if (literal != text.starts_with("  ")) {
      out += literal ? ".EE\n.PP\n" : out.empty() ? ".EX\n" : ".PP\n.EX\n";
      literal = !literal;
    }
    out += end == 0  ? ""
           : literal ? roff(text.substr(2, end - 2)) + '\n'
                     : prose(text.substr(0, end));
  }
  return literal ? out + ".EE\n" : out;
}

std::string term_of(const OptionInfo& option) {
  if (option.is_positional()) {
    return slanted(option.names.front()) + (option.many ? "..." : "");
  }
  std::string term;
  for (const std::string& name : option.names) {
    term += (term.empty() ? "" : ", ") + bold(name);
  }
  return option.type.empty() ? term : term + ' ' + slanted(option.type);
}

std::string options_of(const CommandInfo& command) {
  std::string own;
  std::string common;
  for (const OptionInfo& option : command.options) {
    (option.common ? common : own) += entry(term_of(option), option.help);
  }
  return ".SH OPTIONS\n" + own + ".SS Common options\n" + common;
}

std::string head(const std::string& name, const std::string& summary, const std::string& date) {
  std::string title = name;
  for (char& c : title) {
    c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  }
  return ".TH " + title + " 1 " + date + " savetool \"savetool manual\"\n.SH NAME\n" + roff(name) +
         " \\-\n" + prose(summary) + ".SH SYNOPSIS\n";
}

std::string exit_codes(const std::string& exit_1) {
  return ".SH EXIT STATUS\n" + entry("0", "The job was done, or the saves are the same or valid") +
         (exit_1.empty() ? "" : entry("1", "The answer is no: " + exit_1)) +
         entry("2",
               "The job could not be done. The usage was wrong, the command was interrupted, or a "
               "save is missing, unreadable, too large or was changed by another program");
}

constexpr const char* kSectionFive =
    ".BR savetool.json (5),\n.BR savetool\\-locations (5),\n.BR savetool\\-reports (5)\n";

std::string command_page(const CommandInfo& command, const std::string& date) {
  return head("savetool-" + command.name, command.summary, date) +
         bold("savetool " + command.name) + '\n' +
         prose(command.usage + (command.usage.empty() ? "" : " ") + "[OPTION...]") +
         ".SH DESCRIPTION\n" + prose(command.about) + options_of(command) +
         exit_codes(command.exit_1) + ".SH EXAMPLES\n" + lines_and_prose(command.examples) +
         ".SH SEE ALSO\n.BR savetool (1),\n" + kSectionFive;
}

std::string program_page(const CommandTree& tree, const std::string& date) {
  std::string page = head("savetool", tree.program.summary, date) + bold("savetool") + '\n' +
                     prose(tree.program.usage) + ".SH DESCRIPTION\n" +
                     lines_and_prose(tree.locations) + ".SH COMMANDS\n";
  std::string group;
  for (const CommandInfo& command : tree.commands) {
    page += command.group == group ? "" : ".SS " + command.group + '\n';
    group = command.group;
    page += entry(bold("savetool-" + command.name) + "(1)", command.summary);
  }
  return page + options_of(tree.program) + ".SH ENVIRONMENT\n" +
         entry(bold("SAVETOOL_PASSWORD"), "The password of an encrypted save") +
         entry(bold("SAVETOOL_MYSQL_PASSWORD") + ", " + bold("SAVETOOL_REDIS_PASSWORD"),
               "The password of a database server") +
         entry(bold("NO_COLOR"), "If this is set, --color auto prints no colour") +
         entry(bold("COLUMNS"), "The width at which lines are wrapped") +
         exit_codes("each command's page says when") + ".SH SEE ALSO\n" + kSectionFive;
}

}  // namespace

int main(int argc, char** argv) {
  const CommandTree tree = savetool::command_tree();
  const auto write = [&](const std::string& name, const std::string& page) {
    return static_cast<bool>(std::ofstream(argv[1] + ('/' + name) + ".1") << page << std::flush);
  };
  bool written = argc == 3 && write("savetool", program_page(tree, argv[2]));
  for (const CommandInfo& command : tree.commands) {
    written = written && write("savetool-" + command.name, command_page(command, argv[2]));
  }
  if (!written) {
    std::cerr << "usage: make_manual FOLDER DATE, with a folder that can be written to\n";
  }
  return written ? 0 : 2;
}
