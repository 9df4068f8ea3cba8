#include "tree/compare/meanings.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "base/strings.hpp"
#include "tree/compare/words.hpp"

namespace save {
namespace {

Meaning meaning_of_id(std::span<const std::string> words) {
  const std::string& last = words.back();
  const bool is_guid = is_one_of(last, "guid uuid uid");
  if (words.size() == 1) {
    return is_guid ? Meaning::Instance : last == "name" ? Meaning::Name : Meaning::Id;
  }
  const std::string& before = words[words.size() - 2];
  if (std::ranges::any_of(words, [](const std::string& word) {
        return is_one_of(word,
                         "parent owner target source destination last next previous prev current "
                         "home assigned selected equipped linked creator sender from to");
      })) {
    return Meaning::Reference;
  }
  if (last == "name") {
    return before == "def"       ? Meaning::Name
           : before == "display" ? Meaning::Title
                                 : Meaning::OtherName;
  }
  return is_guid || is_one_of(before, "instance unique") ? Meaning::Instance : Meaning::OtherId;
}

Meaning meaning_of(std::string_view name) {
  const bool is_attribute = name.starts_with('@');
  const bool is_serializers = name.starts_with('$');
  name = name.substr(0, name.find(">k__BackingField"));
  std::vector<std::string> words = words_of(name.substr(name.rfind(':') + 1));
  if (words.size() > 1 && words.front() == "m") {
    words.erase(words.begin());
  }
  if (words.empty()) {
    return Meaning::None;
  }
  const std::string& last = words.back();
  if (is_id_like(last)) {
    return is_serializers ? Meaning::Reference : meaning_of_id(words);
  }
  if (is_attribute && is_one_of(last, "nil null")) {
    return Meaning::Nil;
  }
  if (words.size() == 1 && is_one_of(last, "def title label type kind class")) {
    return last == "def"                    ? Meaning::Name
           : is_one_of(last, "title label") ? Meaning::Title
                                            : Meaning::Type;
  }
  if (is_one_of(last, "slot index idx")) {
    return Meaning::Place;
  }
  if (words.front() == "total" || words.front() == "num" ||
      is_one_of(last,
                "count n amount quantity qty stack total size version revision x y z w row col "
                "column hp health xp level score time price")) {
    return Meaning::Measure;
  }
  const bool wraps = std::ranges::all_of(words, [](const std::string& word) {
    return is_one_of(word, "base data item value info definition meta header string json");
  });
  return wraps ? Meaning::Wrapper : Meaning::None;
}

}  // namespace

Meaning Meanings::of(std::string_view name) {
  constexpr std::size_t kMostKnown = 4096;  // The names in a large map never come again.
  if (const auto found = known_.find(name); found != known_.end()) {
    return found->second;
  }
  if (known_.size() == kMostKnown) {
    known_.clear();
  }
  return known_[name] = meaning_of(name);
}

bool looks_generated(std::string_view text) {
  constexpr std::size_t kShortest = 16;
  return text.size() >= kShortest &&
         text.find_first_not_of("0123456789abcdefABCDEF-{}") == std::string_view::npos;
}

}  // namespace save
