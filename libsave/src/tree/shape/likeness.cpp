#include "tree/shape/likeness.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/strings.hpp"
#include "tree/compare/words.hpp"

namespace save {
namespace {

constexpr std::array<std::string_view, 30> kSynonyms{"hp health life hitpoint",
                                                     "mp mana",
                                                     "xp exp experience",
                                                     "qty quantity count amount num",
                                                     "num number",
                                                     "gold coin money currency cash",
                                                     "lvl lv level",
                                                     "pos position location loc",
                                                     "rot rotation",
                                                     "vel velocity",
                                                     "dir direction",
                                                     "id uid guid uuid",
                                                     "type kind",
                                                     "inv inventory bag backpack",
                                                     "dmg damage",
                                                     "atk attack",
                                                     "def defense defence",
                                                     "str strength",
                                                     "dex dexterity",
                                                     "spd speed",
                                                     "dur durability",
                                                     "cur curr current",
                                                     "max maximum",
                                                     "min minimum",
                                                     "idx index",
                                                     "desc description",
                                                     "vol volume",
                                                     "lang language",
                                                     "done complete completed finished",
                                                     "setting option config pref preference"};

// A name that adds one of these means something else, or has another unit.
constexpr std::string_view kQualifiers =
    "max maximum min minimum total last prev previous next base best old new first start end "
    "bonus per rate not un ms milli millisecond sec second minute hour tick percent pct spent "
    "earned lost regen";

bool are_words_alike(const std::string& a, const std::string& b) {
  constexpr std::size_t kShortestMisspelt = 6;
  constexpr std::size_t kLongestWord = 40;
  const std::size_t longer = std::max(a.size(), b.size());
  if (a == b || std::ranges::any_of(kSynonyms, [&](std::string_view group) {
        return is_one_of(a, group) && is_one_of(b, group);
      })) {
    return true;
  }
  return longer >= kShortestMisspelt && longer <= kLongestWord && is_letter(a[0]) && a[0] == b[0] &&
         edit_distance(a, b) <= 1;
}

std::string run_together(const std::vector<std::string>& words) {
  return std::accumulate(words.begin(), words.end(), std::string());
}

}  // namespace

std::vector<std::string> name_words(std::string_view name) {
  std::vector<std::string> words = words_of(name);
  for (std::string& word : words) {
    if (word.size() > 4 && word.ends_with("ies")) {
      word.replace(word.size() - 3, 3, "y");
    } else if (word.size() > 2 && word.ends_with('s') && !word.ends_with("ss") && word != "pos") {
      word.pop_back();
    }
  }
  if (name.ends_with(">k__BackingField")) {
    words.resize(words.size() - 3);
  }
  if (words.size() > 1 && is_one_of(words.front(), "m is ha")) {
    words.erase(words.begin());
  }
  // Digits, and the letters of other scripts, make one more word.
  std::string rest;
  std::ranges::copy_if(name, std::back_inserter(rest),
                       [](char c) { return is_digit(c) || !is_printable_ascii(c); });
  if (!rest.empty()) {
    words.push_back(rest);
  }
  return words;
}

Likeness likeness_of(const std::vector<std::string>& a, const std::vector<std::string>& b) {
  if (a.empty() || b.empty()) {
    return Likeness::None;
  }
  if (run_together(a) == run_together(b)) {
    return Likeness::Same;
  }
  if (are_words_alike(run_together(a), run_together(b)) && (a.size() == 1 || b.size() == 1) &&
      is_letter(a.back().back()) && is_letter(b.back().back())) {
    return Likeness::Synonym;
  }
  const std::vector<std::string>& shorter = a.size() <= b.size() ? a : b;
  std::vector<std::string> rest = a.size() <= b.size() ? b : a;
  std::size_t shared = 0;
  for (const std::string& word : shorter) {
    const auto other =
        std::ranges::find_if(rest, [&](const auto& each) { return are_words_alike(word, each); });
    if (other != rest.end()) {
      rest.erase(other);
      ++shared;
    }
  }
  if (shared == shorter.size() && std::ranges::none_of(rest, [](const std::string& word) {
        return is_one_of(word, kQualifiers) || is_digit(word[0]);
      })) {
    return rest.empty() ? Likeness::Synonym : Likeness::Extended;
  }
  return shared > 0 ? Likeness::SharedWord : Likeness::None;
}

}  // namespace save
