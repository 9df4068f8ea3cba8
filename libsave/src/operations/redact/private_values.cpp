#include "operations/redact/private_values.hpp"

#include <algorithm>
#include <utility>

#include "base/encodings.hpp"
#include "base/hash.hpp"
#include "base/strings.hpp"
#include "operations/redact/capitals.hpp"
#include "operations/redact/forms.hpp"
#include "operations/redact/spellings.hpp"

namespace save::redaction {
namespace {

// The minimum sizes at which a value is matched in any letter case, inside a longer word, and
// inside a longer number.
constexpr std::size_t kAnyCapitals = 4;
constexpr std::size_t kInsideWords = 8;
constexpr std::size_t kInsideNumbers = 12;

bool is_capital(char c) {
  return c >= 'A' && c <= 'Z';
}

std::size_t first_two(std::string_view text) {
  return std::size_t{static_cast<unsigned char>(text[0])} << 8U |
         static_cast<unsigned char>(text[1]);
}

// Whether `at` is inside a word. A word ends at any character that is not a letter, and before the
// F in `AnnFarm`.
bool splits_word(std::string_view text, std::size_t at) {
  return at > 0 && at < text.size() && is_letter(text[at - 1]) && is_letter(text[at]) &&
         (is_capital(text[at - 1]) || !is_capital(text[at]));
}

bool splits_number(std::string_view text, std::size_t at) {
  return at > 0 && at < text.size() && is_digit(text[at - 1]) && is_digit(text[at]);
}

bool stands_alone(std::string_view text, std::size_t at, std::size_t size) {
  const std::string_view found = text.substr(at, size);
  if (found.find_first_not_of("0123456789.-") != std::string_view::npos) {
    return size >= kInsideWords || !(splits_word(text, at) || splits_word(text, at + size));
  }
  const bool is_fraction = follows_decimal_point(text, at);
  return (size >= kInsideNumbers && std::ranges::all_of(found, is_digit)) ||
         !(is_fraction || splits_number(text, at) || splits_number(text, at + size));
}

}  // namespace

bool is_too_short_to_search(std::string_view value) {
  constexpr std::ptrdiff_t kFewestDigits = 5;
  const bool is_numeric = value.find_first_not_of("0123456789.+- ") == std::string_view::npos;
  return value.size() < 2 ||
         (is_numeric && !is_ipv4(value) && std::ranges::count_if(value, is_digit) < kFewestDigits);
}

void PrivateValues::add_needle(std::string_view text, Needle needle) {
  const auto added = needles_.try_emplace(without_capitals(text), needle).first;
  starts_.set(first_two(added->first));
}

void PrivateValues::add(PrivateKind kind, std::string_view value) {
  const auto [found, is_new] =
      entries_.try_emplace(without_capitals(value), Entry{{kind}, std::string(value)});
  Entry& entry = found->second;
  entry.value = found->first;
  if (value.size() < kAnyCapitals) {
    entry.capitals.emplace(value);
  }
  if (!is_new || is_too_short_to_search(value)) {
    return;
  }
  add_needle(value, {&entry});
  for (const Spelling spell : other_spellings()) {
    if (const std::string spelled = spell(value); spelled.size() >= kAnyCapitals + 2) {
      add_needle(spelled, {&entry, spell});
    }
  }
}

void PrivateValues::learn(std::string_view text, std::string_view name) {
  for (const Found& found : find_by_form(text)) {
    const bool is_dotted = found.kind == PrivateKind::IpAddress && is_ipv4(found.text);
    if (is_dotted && speaks_of_version(name)) {
      versions_.emplace(found.text);
    } else if (!issued_.contains(without_capitals(found.text)) &&
               !(is_dotted && name.empty() && versions_.contains(found.text))) {
      add(found.kind, found.text);
    }
  }
  if (text.find('%') != std::string_view::npos) {
    for (const std::string plain = percent_decoded(text);
         const Found& found : find_by_form(plain)) {
      if (!is_ipv4(found.text) && !issued_.contains(without_capitals(found.text))) {
        add(found.kind, found.text);
      }
    }
  }
}

// Only short words are reserved, because a long stand-in is very unlikely to equal another text by
// chance.
void PrivateValues::reserve(std::string_view text) {
  constexpr std::size_t kLongest = 24;
  const auto keep = [this](std::string_view word) {
    if (!word.empty() && word.size() <= kLongest) {
      const std::size_t bit = hash_bytes(without_capitals(word)) % kReservedBits;
      reserved_.get()[bit / 64] |= std::uint64_t{1} << (bit % 64);
    }
  };
  keep(text);
  for (std::size_t begin = 0, at = 1; at <= text.size(); ++at) {
    if (!splits_word(text, at) && !splits_number(text, at)) {
      if (at - begin > 1 && at - begin < text.size()) {
        keep(text.substr(begin, at - begin));
      }
      begin = at;
    }
  }
}

bool PrivateValues::is_reserved(std::string_view text) const {
  const std::size_t bit = hash_bytes(text) % kReservedBits;
  return (reserved_.get()[bit / 64] >> (bit % 64) & 1U) != 0;
}

// Returns the longest needle that matches at `at`, and sets `size`. Every needle that is a prefix
// of `rest` sorts no later than `rest`, with the longest last.
const PrivateValues::Needle* PrivateValues::longest_at(std::string_view text,
                                                       std::string_view folded, std::size_t at,
                                                       std::size_t& size) const {
  for (std::string_view rest = folded.substr(at); rest.size() >= 2 && starts_[first_two(rest)];) {
    auto before = needles_.upper_bound(rest);
    if (before == needles_.begin()) {
      break;
    }
    const auto& [spelled, needle] = *--before;
    size = static_cast<std::size_t>(std::ranges::mismatch(rest, spelled).in1 - rest.begin());
    if (size < spelled.size()) {
      rest = rest.substr(0, size);
    } else if (stands_alone(text, at, size) &&
               (size >= kAnyCapitals || needle.entry->capitals.contains(text.substr(at, size)))) {
      return &needle;
    } else {
      rest = rest.substr(0, size - 1);
    }
  }
  return nullptr;
}

std::vector<PrivateValues::Hit> PrivateValues::hits(std::string_view text) const {
  std::vector<Hit> found;
  const std::string folded = needles_.empty() ? std::string() : without_capitals(text);
  for (std::size_t at = 0; at + 1 < folded.size(); ++at) {
    std::size_t size = 0;
    const Needle* needle = longest_at(text, folded, at, size);
    if (needle != nullptr &&
        (found.empty() || at + size > found.back().begin + found.back().size)) {
      found.push_back({at, size, needle});
    }
  }
  return found;
}

const std::string& PrivateValues::stand_in(Entry& entry) {
  constexpr int kChoosyTries = 200;
  constexpr int kMostTries = 20'000;
  constexpr std::size_t kLongestComposed = 1024;
  if (!entry.stand_in.empty()) {
    return entry.stand_in;
  }
  // A private value within this one keeps its own stand-in, as "Ann" does in "Ann Lee".
  const std::string_view value = entry.value;
  const std::string_view spelled = entry.spelled;
  std::vector<Hit> inner;
  if (value.size() <= kLongestComposed && !is_number(value)) {
    for (std::size_t at = 0; at + 1 < value.size(); ++at) {
      std::size_t size = 0;
      const std::string_view part = value.substr(0, value.size() - (at == 0 ? 1 : 0));
      if (const Needle* needle = longest_at(spelled, part, at, size);
          needle != nullptr && needle->spell == nullptr) {
        inner.push_back({at, size, needle});
        at += size - 1;
      }
    }
  }
  const bool is_searched = !is_too_short_to_search(value);
  std::string drawn;
  for (int tries = 0;
       tries == 0 || issued_.contains(drawn) ||
       (tries < kChoosyTries &&
        (drawn == value || (is_searched && (entries_.contains(drawn) || is_reserved(drawn)))));
       ++tries) {
    if (tries == kMostTries) {
      has_run_out_ = true;
      break;
    }
    drawn = stand_ins_.draw(entry.use.kind, value);
    for (const Hit& hit : tries < kChoosyTries / 2 ? inner : std::vector<Hit>()) {
      drawn.replace(hit.begin, hit.size, stand_in(*hit.needle->entry));
    }
  }
  issued_.insert(drawn);
  return entry.stand_in = std::move(drawn);
}

void PrivateValues::count(Entry& entry, std::string_view shown) {
  if (entry.use.count++ == 0) {
    entry.use.stand_in = shown;
    used_.push_back(&entry);
  }
  if (entry.use.path.empty() && entry.use.section.empty()) {
    unplaced_.push_back(&entry);
  }
}

std::string PrivateValues::replace(std::string_view text, const std::vector<Hit>& hits,
                                   bool counts) {
  std::string result(text);
  std::size_t done = 0;
  for (const auto& [begin, size, needle] : hits) {
    const std::string shown = with_capitals_of(
        needle->spell == nullptr ? text.substr(begin, size) : needle->entry->spelled,
        stand_in(*needle->entry));
    std::string spelled = needle->spell == nullptr ? shown : needle->spell(shown);
    spelled.resize(size, 'x');
    const std::size_t overlap = std::max(done, begin) - begin;
    result.replace(begin + overlap, size - overlap, spelled, overlap);
    done = begin + size;
    if (counts) {
      count(*needle->entry, shown);
    }
  }
  return result;
}

std::string PrivateValues::replace_whole(std::string_view value) {
  add(PrivateKind::Named, value);
  const Needle whole{&entries_.find(without_capitals(value))->second};
  return replace(value, {{0, value.size(), &whole}});
}

std::string PrivateValues::replace_number(std::string_view number) {
  std::vector<Hit> found = hits(number);
  std::erase_if(found, [&](const Hit& hit) {
    const std::string_view rest = number.substr(hit.begin + hit.size);
    const bool is_whole = hit.begin == 0 && (rest.empty() || rest == ".0");
    return !is_number(hit.needle->entry->value) ||
           !(is_whole || is_steam_id(hit.needle->entry->value));
  });
  return replace(number, found);
}

void PrivateValues::note_place(const std::function<Address()>& place) {
  const std::vector<Entry*> entries = std::exchange(unplaced_, {});
  const Address address = entries.empty() ? Address() : place();
  for (Entry* entry : entries) {
    entry->use.section = address.section.value_or("");
    entry->use.path = address.path;
  }
}

std::vector<Replacement> PrivateValues::replaced() const {
  std::vector<Replacement> all;
  all.reserve(used_.size());
  for (const Entry* entry : used_) {
    all.push_back(entry->use);
  }
  return all;
}

void PrivateValues::forget_uses() {
  for (Entry* entry : std::exchange(used_, {})) {
    entry->use = {entry->use.kind};
  }
  unplaced_.clear();
}

}  // namespace save::redaction
