#include "cli/mistakes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <deque>

#include "save/detail/files.hpp"
#include "save/detail/names.hpp"
#include "save/store.hpp"
#include "shell/quoting.hpp"

namespace savetool {
namespace {

// What other programs call our commands and options.
constexpr std::array<std::pair<std::string_view, std::string_view>, 17> kSynonyms{{
    {"show", "inspect"},
    {"info", "inspect"},
    {"cat", "inspect"},
    {"compare", "diff"},
    {"search", "find"},
    {"grep", "find"},
    {"upgrade", "migrate"},
    {"check", "validate"},
    {"test", "replay"},
    {"fix", "repair"},
    {"undo", "restore"},
    {"copy", "convert-backend"},
    {"export", "convert-backend"},
    {"delete", "wipe"},
    {"--force", "--overwrite"},
    {"--force", "--yes"},
    {"--verbose", "--all"},
}};

// A synonym comes first, then the only name that starts with `word`, and then the closest spelling.
std::string intended_name(const std::string& word, const std::vector<std::string>& known) {
  for (const auto& [synonym, name] : kSynonyms) {
    if (word == synonym && std::ranges::count(known, name) > 0) {
      return std::string(name);
    }
  }
  const auto completes = [&](const std::string& name) { return name.starts_with(word); };
  return std::ranges::count_if(known, completes) == 1 ? *std::ranges::find_if(known, completes)
                                                      : save::nearest_name(word, known);
}

std::string did_you_mean(const std::string& word, const std::vector<std::string>& known) {
  const std::string name = intended_name(word, known);
  return name.empty() ? "" : ". Did you mean " + name + '?';
}

std::string unknown_option_text(const CommandTree& tree, const CommandInfo& command,
                                const std::string& word) {
  // What is attached to an unknown option, as in -pSECRET, may be a password, so it is not shown.
  const bool is_long = word.starts_with("--");
  const std::string name = word.substr(0, word.find('='));
  const std::string text = "unknown option " + save::redact(is_long ? name : word.substr(0, 2));
  std::vector<std::string> others;
  for (const CommandInfo& other : tree.commands) {
    if (other.option(name) != nullptr) {
      others.push_back(other.name);
    }
  }
  if (!others.empty()) {
    return &command == &tree.program || command.option(name) != nullptr
               ? name + " must come after the command"
               : fmt::format("{} has no option {}. It belongs to {}", command.name, name,
                             fmt::join(others, ", "));
  }
  std::vector<std::string> known;
  for (const OptionInfo& option : command.options) {
    if (!option.is_positional()) {
      known.push_back(option.names.back());
    }
  }
  return text + (word.size() > 2 ? did_you_mean(is_long ? name : '-' + name, known) : "");
}

bool names_a_save(const std::string& word) {
  const std::size_t colon = word.find(':');
  const save::SaveBackendRegistry backends;
  return word == "-" || !save::os::file_identity(word).empty() ||
         (colon != std::string::npos &&
          std::ranges::count(backends.providers(), word.substr(0, colon),
                             &save::SaveBackendProvider::scheme) > 0);
}

// Moves the words that name saves to SAVE, and keeps the order of the others. Empty if they do not
// add up.
std::vector<std::string> reordered(const std::vector<GivenArgument>& given) {
  std::deque<std::string> saves;
  std::deque<std::string> others;
  for (const GivenArgument& argument : given) {
    for (const std::string& word : argument.words) {
      // In XML, a path may start with @ too, so such a word counts as a save only where one
      // belongs.
      const bool is_named = argument.name == "SAVE" && word.starts_with('@');
      (is_named || names_a_save(word) ? saves : others).push_back(word);
    }
  }
  std::vector<std::string> words;
  for (const GivenArgument& argument : given) {
    std::deque<std::string>& from = argument.name == "SAVE" ? saves : others;
    if (from.empty()) {
      return {};
    }
    const auto end = argument.takes_many ? from.end() : from.begin() + 1;
    words.insert(words.end(), from.begin(), end);
    from.erase(from.begin(), end);
  }
  return saves.empty() && others.empty() ? words : std::vector<std::string>();
}

}  // namespace

std::string unknown_word_text(const CommandTree& tree, const std::string& command,
                              const std::string& word) {
  const CommandInfo* typed = tree.find(command);
  if (word.starts_with('-')) {
    return unknown_option_text(tree, typed == nullptr ? tree.program : *typed, word);
  }
  if (typed != nullptr) {
    return "one argument too many: " + save::redact(word) +
           (typed->option("-o") == nullptr ? "" : ". If that is the destination, put -o before it");
  }
  std::vector<std::string> known(tree.commands.size());
  std::ranges::transform(tree.commands, known.begin(), &CommandInfo::name);
  const std::string guess = did_you_mean(word, known);
  return "unknown command " + save::redact(word) +
         (guess.empty() && names_a_save(word)
              ? ". The command comes first, as in " +
                    shell_command({"savetool", "inspect", save::redact(word)})
              : guess);
}

std::string wrong_value_text(const std::string& given, const std::vector<std::string>& allowed) {
  return fmt::format("{} is not one of {}{}", given, fmt::join(allowed, ", "),
                     did_you_mean(given, allowed));
}

std::string wrong_order_text(const std::string& command, const std::vector<GivenArgument>& given,
                             std::vector<std::string> line) {
  const std::vector<std::string> words = reordered(given);
  const std::vector<std::string> typed = line;
  std::string order;
  auto word = words.begin();
  auto place = std::ranges::find(line, command);
  for (const GivenArgument& argument : given) {
    order += ' ' + argument.name + (argument.takes_many ? "..." : "");
    for (const std::string& old : argument.words) {
      place = place == line.end() ? place : std::find(place + 1, line.end(), old);
      if (place == line.end() || word == words.end()) {
        return {};
      }
      *place = *word++;
    }
  }
  if (line == typed) {
    return {};
  }
  std::ranges::transform(line, line.begin(), [](const auto& each) { return save::redact(each); });
  return fmt::format("the arguments seem to be in the wrong order. {} takes{}, so try: savetool {}",
                     command, order, shell_command(line));
}

}  // namespace savetool
