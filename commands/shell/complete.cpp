#include "shell/complete.hpp"

#include <algorithm>

#include "shell/suggest.hpp"
#include "shell/words.hpp"

namespace savetool {
namespace {

std::string for_zsh(const Offer& offer) {
  std::string text;
  for (const char c : offer.word) {
    text.append(c == ':' || c == '\\' ? "\\" : "") += c;
  }
  return offer.help.empty() ? text : text + ':' + offer.help;
}

}  // namespace

std::string complete(std::string_view shell, std::string_view line, std::string_view replaced) {
  const Offers offers = suggest(command_tree(), split_words(line).words);
  // bash breaks words at quotes, colons and equals signs, and keeps what comes before the break.
  const TypedLine kept =
      split_words(line.substr(0, line.size() - (line.ends_with(replaced) ? replaced.size() : 0)));
  const bool unfinished = std::ranges::any_of(offers.words, [](const Offer& offer) {
    return offer.word.ends_with('/') || offer.word.ends_with('=');
  });
  std::string text = offers.files ? "files\n" : unfinished ? "unfinished\n" : "words\n";
  for (const Offer& offer : offers.words) {
    const std::size_t from = std::min(kept.words.back().size(), offer.word.size());
    text += shell == "bash"  ? quoted_for_bash(offer.word.substr(from), kept.open_quote)
            : shell == "zsh" ? for_zsh(offer)
                             : offer.word + '\t' + offer.help;
    text += '\n';
  }
  return text;
}

}  // namespace savetool
