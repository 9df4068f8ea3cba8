#include "shell/words.hpp"

namespace savetool {

TypedLine split_words(std::string_view line) {
  TypedLine typed;
  bool in_word = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (typed.open_quote == 0 && (c == ' ' || c == '\t' || c == '\n')) {
      if (in_word) {
        typed.words.emplace_back();
      }
      in_word = false;
      continue;
    }
    in_word = true;
    const bool escapes = c == '\\' && typed.open_quote != '\'' && at + 1 < line.size() &&
                         (typed.open_quote == 0 ||
                          std::string_view("\"\\$`").find(line[at + 1]) != std::string_view::npos);
    if (escapes) {
      typed.words.back() += line[++at];
    } else if (typed.open_quote == 0 ? c == '\'' || c == '"' : c == typed.open_quote) {
      typed.open_quote = typed.open_quote == 0 ? c : '\0';
    } else {
      typed.words.back() += c;
    }
  }
  return typed;
}

std::string quoted_for_bash(std::string_view text, char open_quote) {
  const std::string_view special = open_quote == '\''  ? "'"
                                   : open_quote == '"' ? "\"\\$`!"
                                                       : " \"'\\$`!&;|<>(){}[]*?#~^";
  std::string quoted;
  for (const char c : text) {
    if (special.find(c) == std::string_view::npos) {
      quoted += c;
    } else if (open_quote == 0 || (open_quote == '"' && c != '!')) {
      quoted += {'\\', c};
    } else {
      quoted += {open_quote, '\\', c, open_quote};
    }
  }
  return quoted;
}

}  // namespace savetool
