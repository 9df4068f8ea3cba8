#include "shell/quoting.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "save/detail/files.hpp"
#include "save/text.hpp"
#include "terminal.hpp"

namespace savetool {
namespace {

constexpr std::string_view kPlainInShell =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._/-";

std::string for_posix(std::string_view word) {
  const bool as_bytes = save::printable(word) != word;
  std::string out = as_bytes ? "$'" : "'";
  for (const char c : word) {
    out += as_bytes && kPlainInShell.find(c) == std::string_view::npos
               ? fmt::format("\\x{:02x}", static_cast<unsigned char>(c))
           : c == '\'' ? R"('\'')"
                       : std::string(1, c);
  }
  return out + '\'';
}

// cmd expands % and ! even inside quotes, and treats \" as a closing quote. Where that matters,
// every special character of the word is escaped with a caret.
std::string for_cmd(std::string_view word) {
  std::string argument = save::os::windows_argument(word);
  if (word.find_first_of(word.find('"') == std::string_view::npos ? "%!" : "%!^<>&|()") ==
          std::string_view::npos &&
      std::ranges::count(word, '"') % 2 == 0) {
    return argument;
  }
  std::string out;
  for (const char c : argument) {
    out.append(std::string_view("()%!^\"<>&|").find(c) == std::string_view::npos ? "" : "^") += c;
  }
  return out;
}

// PowerShell also treats typographic single quotes as quotes.
std::string for_powershell(std::string_view word) {
  std::string out = "'";
  for (std::size_t at = 0; at < word.size(); ++at) {
    for (const std::string_view quote : {"'", "‘", "’", "‚", "‛"}) {
      out += word.substr(at).starts_with(quote) ? quote : "";
    }
    out += word[at];
  }
  return out + '\'';
}

}  // namespace

std::string quoted_word(std::string_view word) {
  const Shell shell = users_shell();
  return shell == Shell::Posix ? for_posix(word)
         : shell == Shell::Cmd ? for_cmd(word)
                               : for_powershell(word);
}

std::string shell_command(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    const bool is_plain =
        !word.empty() && word.find_first_not_of(kPlainInShell) == std::string::npos;
    line += (line.empty() ? "" : " ") + (is_plain ? word : quoted_word(word));
  }
  return line;
}

std::string as_argument(const std::string& path) {
  return (path.starts_with('-') ? "./" : "") + path;
}

std::string for_users_shell(std::string_view examples) {
  std::string out;
  for (std::size_t open = examples.find(" '"); open != std::string_view::npos;
       open = examples.find(" '")) {
    const std::size_t close = std::min(examples.find('\'', open + 2), examples.size() - 1);
    out.append(examples.substr(0, open + 1)) +=
        quoted_word(examples.substr(open + 2, close - open - 2));
    examples.remove_prefix(close + 1);
  }
  return out.append(examples);
}

}  // namespace savetool
