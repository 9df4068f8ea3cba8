#include "syntax/prefs/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "core/escape.hpp"
#include "core/strings.hpp"
#include "core/utf8.hpp"
#include "syntax/prefs/flavours.hpp"
#include "syntax/prefs/part.hpp"

namespace save::prefs {
namespace {

// For each registry key: what it holds that the view leaves out.
std::map<std::string, std::string> unviewed_by_key(const File& file) {
  const std::vector<std::size_t> shown = sections_in_view(file);
  std::vector<std::multimap<std::string_view, std::string>> values(file.sections.size());
  for (const Entry& entry : file.entries) {
    if (!std::ranges::binary_search(shown, entry.section)) {
      values[entry.section].emplace(entry.key, json_of(entry.setting));
    }
  }
  std::map<std::string, std::string> keys;
  for (std::size_t i = 0; i < file.sections.size(); ++i) {
    std::string& content = keys[section_key(file.sections[i].name)] = file.sections[i].details;
    for (const auto& [name, json] : values[i]) {
      content += quote(name) + json;
    }
  }
  return keys;
}

std::vector<std::string> differing_registry_keys(const File& a, const File& b) {
  std::vector<std::pair<std::string, std::string>> unequal;
  std::ranges::set_symmetric_difference(unviewed_by_key(a), unviewed_by_key(b),
                                        std::back_inserter(unequal));
  std::vector<std::string> names;
  for (const auto& [name, content] : unequal) {
    if (names.empty() || names.back() != name) {
      names.push_back(name);
    }
  }
  return names;
}

// The keys that the view shows, among the registry values that Unity named or among the others.
std::set<std::pair<std::size_t, std::string>> viewed_keys(const File& file, bool foreign) {
  const std::vector<std::size_t> shown = sections_in_view(file);
  std::set<std::pair<std::size_t, std::string>> keys;
  for (const Entry& entry : file.entries) {
    const auto section = std::ranges::lower_bound(shown, entry.section);
    if (entry.is_foreign == foreign && section != shown.end() && *section == entry.section) {
      keys.emplace(section - shown.begin(), entry.key);
    }
  }
  return keys;
}

// Adds the keys that the game finds in `a`, and that `b` has only under a name with no hash.
void add_unhashed(const File& a, const File& b, std::vector<std::string>& names) {
  const auto found_in_a = viewed_keys(a, false);
  const auto found_in_b = viewed_keys(b, false);
  for (const auto& key : viewed_keys(b, true)) {
    if (found_in_a.contains(key) && !found_in_b.contains(key)) {
      names.push_back(key.second);
    }
  }
}

}  // namespace

std::vector<std::string> differences_outside_values(const File& a, const File& b) {
  constexpr std::size_t kMostNames = 5;
  constexpr std::size_t kLongestText = 60;
  std::vector<std::string> sentences;
  const auto compare = [&](std::string_view what, const std::string& was, const std::string& is) {
    if (was != is) {
      sentences.push_back(fmt::format("{} was {}, and is {}", what,
                                      quote(shortened(was, kLongestText)),
                                      quote(shortened(is, kLongestText))));
    }
  };
  compare("content outside the keys and values", a.unread, b.unread);
  if (a.flavour == b.flavour) {
    compare("the file's header", a.header, b.header);
  }
  if (a.is_registry() && b.is_registry() &&
      (a.flavour == Flavour::Wine) == (b.flavour == Flavour::Wine)) {
    if (const std::vector<std::string> keys = differing_registry_keys(a, b); !keys.empty()) {
      sentences.push_back("registry keys differ outside the PlayerPrefs: " +
                          listed(keys, kMostNames));
    }
  }
  std::vector<std::string> unhashed;
  add_unhashed(a, b, unhashed);
  add_unhashed(b, a, unhashed);
  if (!unhashed.empty()) {
    sentences.push_back("one side lacks the hash by which the game finds " +
                        listed(unhashed, kMostNames));
  }
  return sentences;
}

}  // namespace save::prefs
