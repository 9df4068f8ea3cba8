#include "tree/compare/keys.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/decimal.hpp"
#include "base/error.hpp"
#include "base/interner.hpp"
#include "base/utf8.hpp"
#include "tree/compare/words.hpp"
#include "tree/json/nested_json.hpp"
#include "tree/value/selector.hpp"

namespace save {
namespace {

// Fills in the pairing. Returns the first value of a key that two items on one side share, or
// nothing.
Value pair_keys(KeyedPairing& keyed) {
  const std::size_t width = keyed.members.size();
  std::deque<std::string> made;
  const auto text_of = [&](const std::vector<Value>& keys, std::size_t item) -> std::string_view {
    const Value key = keys[item * width];
    if (width == 1 && !key.has(Node::kEscaped)) {
      return key.is(Kind::String) ? key.body() : key.json();
    }
    std::string& text = made.emplace_back(key.text());
    for (std::size_t i = 1; i < width; ++i) {
      text = fmt::format("{} {}{}", text.size(), text, keys[item * width + i].text());
    }
    return text;
  };
  const std::size_t in_a = keyed.keys_a.size() / width;
  const std::size_t in_b = keyed.keys_b.size() / width;
  // Most items keep their order, and then their key needs no lookup. So `texts` has the keys of the
  // first side, followed by the keys of the second side that this shortcut did not pair.
  std::vector<std::string_view> texts;
  texts.reserve(in_a + in_b);
  for (std::size_t i = 0; i < in_a; ++i) {
    texts.push_back(text_of(keyed.keys_a, i));
  }
  Pairing pairing(in_b, kUnpaired);
  for (std::size_t j = 0, next = 0; j < in_b; ++j) {
    const std::string_view text = text_of(keyed.keys_b, j);
    for (const std::size_t i : {next, next + 1, j}) {
      if (i < in_a && text == texts[i]) {
        pairing[j] = i;
        next = i + 1;
        break;
      }
    }
    if (pairing[j] == kUnpaired) {
      texts.push_back(text);
    }
  }
  keyed.has_empty_key =
      std::ranges::any_of(texts, [](std::string_view text) { return text.empty(); });
  const std::vector<std::size_t> numbers =
      Interner<std::string_view, TextHash>(texts.size()).add_all(texts);
  for (std::size_t i = 0; i < in_a; ++i) {
    if (numbers[i] != i) {
      return keyed.keys_a[i * width];
    }
  }
  std::vector<bool> taken(texts.size());
  for (std::size_t j = 0, next = in_a; j < in_b; ++j) {
    const std::size_t number = pairing[j] != kUnpaired ? pairing[j] : numbers[next++];
    if (taken[number]) {
      return keyed.keys_b[j * width];
    }
    taken[number] = true;
    pairing[j] = number < in_a ? number : kUnpaired;
    keyed.matched += number < in_a ? 1 : 0;
  }
  keyed.pairing = std::move(pairing);
  return {};
}

// The first item's members that could be keys, in order.
std::vector<std::string_view> candidates_in(Value first, std::span<const std::string_view> never) {
  std::vector<std::string_view> names;
  std::unordered_set<std::string_view> seen(never.begin(), never.end());
  for (const Value member : first) {
    if (could_be_key(member) && seen.insert(member.name()).second) {
      names.push_back(member.name());
    }
  }
  return names;
}

Result<std::vector<Value>> declared_keys(std::span<const Value> items,
                                         std::span<const std::string> members, NestedJson* nested) {
  std::vector<Value> keys;
  keys.reserve(items.size() * members.size());
  for (const Value item : items) {
    for (const std::string& member : members) {
      keys.push_back(key_in(item, member, nested));
      if (!keys.back()) {
        return fail(ErrorCode::Ambiguous, "item {} has no single value for {}",
                    (keys.size() - 1) / members.size(), member);
      }
    }
  }
  return keys;
}

}  // namespace

bool could_be_key(Value value) {
  constexpr std::size_t kLongestKey = 128;
  if (value.is(Kind::Number)) {
    return is_integer_text(value.json());
  }
  return value.is(Kind::String) && !may_hold_json(value) &&
         (value.body().size() <= kLongestKey || value.text().size() <= kLongestKey);
}

Value KeyColumns::member_of(Value item, std::string_view name) {
  constexpr std::size_t kWide = 32;
  if (!item.is(Kind::Object)) {
    return {};
  }
  std::size_t tried = 0;
  for (auto member = item.begin(); member != item.end() && tried < kWide; ++member, ++tried) {
    if ((*member).name() == name) {
      return *member;
    }
  }
  if (nested_ != nullptr && name.find('.') != std::string_view::npos) {
    return key_in(item, name, nested_);
  }
  if (tried < kWide) {
    return {};
  }
  auto& index = wide_[{&item.tree(), item.id()}];
  for (auto member = index.empty() ? item.begin() : item.end(); member != item.end(); ++member) {
    index.emplace((*member).name(), *member);
  }
  const auto found = index.find(name);
  return found == index.end() ? Value() : found->second;
}

bool KeyColumns::collect(std::span<const Value> items, std::string_view name,
                         std::vector<Value>& keys) {
  keys.reserve(items.size());
  for (const Value item : items) {
    const Value key = member_of(item, name);
    if (!key || !could_be_key(key)) {
      return false;
    }
    keys.push_back(key);
  }
  return true;
}

std::optional<KeyedPairing> KeyColumns::pair(std::span<const Value> a, std::span<const Value> b,
                                             std::string_view name) {
  // Most members that cannot be the key already fail within the first items of a long list.
  constexpr std::size_t kFirstItems = 256;
  if (a.size() >= 4 * kFirstItems && !pair(a.first(kFirstItems), {}, name)) {
    return std::nullopt;
  }
  KeyedPairing keyed{{std::string(name)}, {}, {}};
  if (!collect(a, name, keyed.keys_a) || !collect(b, name, keyed.keys_b) || pair_keys(keyed)) {
    return std::nullopt;
  }
  return keyed;
}

std::optional<KeyedPairing> KeyColumns::pair_most(std::span<const Value> a,
                                                  std::span<const Value> b,
                                                  std::span<const std::string> members) {
  constexpr std::size_t kFewestItems = 8;
  if (members.size() != 1 || std::min(a.size(), b.size()) < kFewestItems) {
    return std::nullopt;
  }
  KeyedPairing keyed{{members.front()}, {}, {}, Pairing(b.size(), kUnpaired), 0, true};
  std::unordered_map<std::string, std::array<std::vector<std::size_t>, 2>> holders;
  for (const bool is_second : {false, true}) {
    const std::span<const Value> items = is_second ? b : a;
    std::vector<Value>& keys = is_second ? keyed.keys_b : keyed.keys_a;
    std::size_t repeats = 0;
    for (const Value item : items) {
      const Value key = member_of(item, members.front());
      const bool has_key = key && could_be_key(key) && !key.is_empty_text();
      std::vector<std::size_t>& same = holders[has_key ? key.text() : ""][is_second ? 1 : 0];
      repeats += has_key ? std::min<std::size_t>(same.size(), 1) + (same.size() == 1 ? 1 : 0) : 1;
      if (4 * repeats > items.size()) {
        return std::nullopt;
      }
      same.push_back(keys.size());
      keys.push_back(has_key ? key : Value());
    }
  }
  for (const auto& [text, sides] : holders) {
    const auto& [in_a, in_b] = sides;
    for (std::size_t k = 0; k < std::max(in_a.size(), in_b.size()); ++k) {
      if (k < in_a.size() && k < in_b.size()) {
        keyed.pairing[in_b[k]] = in_a[k];
        ++keyed.matched;
      }
      if (in_a.size() > 1 || in_b.size() > 1) {
        if (k < in_a.size()) {
          keyed.keys_a[in_a[k]] = {};
        }
        if (k < in_b.size()) {
          keyed.keys_b[in_b[k]] = {};
        }
      }
    }
  }
  return keyed;
}

Result<KeyedPairing> pair_by_key(std::span<const Value> a, std::span<const Value> b,
                                 std::span<const std::string> members, NestedJson* nested) {
  SAVE_TRY(keys_a, declared_keys(a, members, nested));
  SAVE_TRY(keys_b, declared_keys(b, members, nested));
  KeyedPairing keyed{{members.begin(), members.end()}, std::move(keys_a), std::move(keys_b)};
  if (const Value repeated = pair_keys(keyed)) {
    return fail(ErrorCode::Ambiguous, "two items share {}{}", shortened(repeated.copy_json(), 60),
                members.size() > 1 ? " and the key's other members" : "");
  }
  return keyed;
}

std::optional<KeyedPairing> infer_key(std::span<const Value> a, std::span<const Value> b,
                                      std::span<const std::string_view> never) {
  const auto is_object = [](Value item) { return item.is(Kind::Object); };
  if ((a.empty() && b.empty()) || !std::ranges::all_of(a, is_object) ||
      !std::ranges::all_of(b, is_object)) {
    return std::nullopt;
  }
  KeyColumns columns;
  std::optional<KeyedPairing> best;
  std::pair<std::size_t, bool> best_score{0, false};
  for (const std::string_view name : candidates_in(a.empty() ? b.front() : a.front(), never)) {
    const bool id_like = is_id_like(name);
    const bool could_win = std::pair(std::min(a.size(), b.size()), id_like) > best_score;
    std::optional<KeyedPairing> candidate = could_win ? columns.pair(a, b, name) : std::nullopt;
    if (candidate && std::pair(candidate->matched, id_like) > best_score) {
      best_score = {candidate->matched, id_like};
      best = std::move(candidate);
    }
  }
  return best;
}

}  // namespace save
