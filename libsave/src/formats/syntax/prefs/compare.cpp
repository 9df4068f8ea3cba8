#include "formats/syntax/prefs/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <tuple>
#include <utility>

#include "base/escape.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/prefs/flavours.hpp"
#include "formats/syntax/prefs/view.hpp"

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

// Maps the section's index in the view, the key and its type to a description of how the file
// stores that key.
using StoredForms = std::map<std::tuple<std::ptrdiff_t, std::string, Type>, std::string>;

StoredForms stored_forms(const File& file, bool with_registry_types) {
  const std::vector<std::size_t> shown = sections_in_view(file);
  StoredForms forms;
  for (const Entry& entry : file.entries) {
    const auto section = std::ranges::lower_bound(shown, entry.section);
    if (section != shown.end() && *section == entry.section) {
      forms[{section - shown.begin(), entry.key, entry.setting.type}]
          .append(entry.is_foreign ? "no hash;" : "")
          .append(with_registry_types ? entry.registry_type : "");
    }
  }
  return forms;
}

std::vector<std::string> keys_stored_differently(const File& a, const File& b) {
  const bool both = a.is_registry() && b.is_registry();
  const StoredForms in_a = stored_forms(a, both);
  std::vector<std::string> names;
  for (const auto& [key, form] : stored_forms(b, both)) {
    if (const auto other = in_a.find(key); other != in_a.end() && other->second != form) {
      names.push_back(std::get<std::string>(key));
    }
  }
  return names;
}

std::vector<std::string> keys_that_only_look_alike(const File& a, const File& b) {
  std::map<std::string_view, const Entry*> in_a;
  for (const Entry& entry : a.entries) {
    in_a.emplace(entry.key, &entry);
  }
  std::vector<std::string> names;
  for (const Entry& entry : b.entries) {
    const auto old = in_a.find(entry.key);
    if (old != in_a.end() && old->second->setting == entry.setting &&
        old->second->stored_as != entry.stored_as) {
      names.push_back(entry.key);
    }
  }
  return names;
}

bool is_plist(const File& file) {
  return file.flavour == Flavour::Plist || file.flavour == Flavour::PlistXml;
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
      const bool is_renamed = a.sections.size() == 1 && b.sections.size() == 1 && keys.size() == 2;
      sentences.push_back(is_renamed ? fmt::format("the name of the registry key was {}, and is {}",
                                                   a.sections[0].name, b.sections[0].name)
                                     : "registry keys differ outside the PlayerPrefs: " +
                                           listed(keys, kMostNames));
    }
  }
  if (const std::vector<std::string> keys = keys_stored_differently(a, b); !keys.empty()) {
    sentences.push_back(
        "the registry type, or the hash by which the game finds the value, differs for " +
        listed(keys, kMostNames));
  }
  if (a.flavour == b.flavour || (is_plist(a) && is_plist(b))) {
    if (const std::vector<std::string> keys = keys_that_only_look_alike(a, b); !keys.empty()) {
      sentences.push_back((is_plist(a) ? "only one side has a dictionary in "
                                       : "only one side is percent-encoded for ") +
                          listed(keys, kMostNames));
    }
  }
  return sentences;
}

}  // namespace save::prefs
