#include "tree/compare/keys.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/decimal.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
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
  struct TextHash {
    std::size_t operator()(std::string_view text) const { return hash_bytes(text); }
  };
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
  Interner<std::string_view, TextHash> numbers(in_a + in_b);
  for (std::size_t i = 0; i < in_a; ++i) {
    if (numbers.add(text_of(keyed.keys_a, i)) != i) {
      return keyed.keys_a[i * width];
    }
  }
  std::vector<bool> taken(in_a + in_b);
  for (std::size_t j = 0; j < in_b; ++j) {
    // Most items keep their place, and then their key needs no lookup.
    const std::string_view text = text_of(keyed.keys_b, j);
    const std::size_t number = j < in_a && text == text_of(keyed.keys_a, j) ? j : numbers.add(text);
    if (taken[number]) {
      return keyed.keys_b[j * width];
    }
    taken[number] = true;
    keyed.pairing.push_back(number < in_a ? number : kUnpaired);
    keyed.matched += number < in_a ? 1 : 0;
  }
  return {};
}

// Floats and flags are state, not identity, and a long text would make an unreadable path.
bool could_be_key(Value value) {
  constexpr std::size_t kLongestKey = 128;
  if (value.is(Kind::Number)) {
    return is_integer_text(value.json());
  }
  return value.is(Kind::String) && !may_hold_json(value) &&
         (value.body().size() <= kLongestKey || value.text().size() <= kLongestKey);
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

// Each item's value for a member, one member at a time, so that a candidate that cannot win costs
// nothing. A wide item is indexed once, or trying all its members would take quadratic time.
class KeyColumns {
 public:
  // False if an item has none that is fit to be a key.
  bool collect(std::span<const Value> items, std::string_view name, std::vector<Value>& keys) {
    for (const Value item : items) {
      const Value key = member_of(item, name);
      if (!key || !could_be_key(key)) {
        return false;
      }
      keys.push_back(key);
    }
    return true;
  }

 private:
  Value member_of(Value item, std::string_view name) {
    constexpr std::size_t kWide = 32;
    std::size_t tried = 0;
    for (auto member = item.begin(); member != item.end() && tried < kWide; ++member, ++tried) {
      if ((*member).name() == name) {
        return *member;
      }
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

  std::map<std::pair<const Tree*, NodeId>, std::unordered_map<std::string_view, Value>> wide_;
};

// Most members that are no key show it within the first items of a long list.
bool repeats_early(KeyColumns& columns, std::span<const Value> items, std::string_view name) {
  constexpr std::size_t kFirstItems = 256;
  if (items.size() < 4 * kFirstItems) {
    return false;
  }
  KeyedPairing start{{std::string(name)}, {}, {}};
  return columns.collect(items.first(kFirstItems), name, start.keys_a) && pair_keys(start);
}

Result<std::vector<Value>> declared_keys(std::span<const Value> items,
                                         std::span<const std::string> members) {
  std::vector<Value> keys;
  keys.reserve(items.size() * members.size());
  for (const Value item : items) {
    for (const std::string& member : members) {
      keys.push_back(key_in(item, member));
      if (!keys.back()) {
        return fail(ErrorCode::Ambiguous, "item {} has no single value for {}",
                    (keys.size() - 1) / members.size(), member);
      }
    }
  }
  return keys;
}

}  // namespace

Result<KeyedPairing> pair_by_key(std::span<const Value> a, std::span<const Value> b,
                                 std::span<const std::string> members) {
  SAVE_TRY(keys_a, declared_keys(a, members));
  SAVE_TRY(keys_b, declared_keys(b, members));
  KeyedPairing keyed{{members.begin(), members.end()}, std::move(keys_a), std::move(keys_b)};
  if (const Value repeated = pair_keys(keyed)) {
    return fail(ErrorCode::Ambiguous, "two items share {}{}", shortened(repeated.copy_json(), 60),
                members.size() > 1 ? " and the rest of it" : "");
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
    KeyedPairing candidate{{std::string(name)}, {}, {}};
    const bool id_like = is_id_like(name);
    const bool could_win = std::pair(std::min(a.size(), b.size()), id_like) > best_score;
    if (could_win && !repeats_early(columns, a, name) &&
        columns.collect(a, name, candidate.keys_a) && columns.collect(b, name, candidate.keys_b) &&
        !pair_keys(candidate) && std::pair(candidate.matched, id_like) > best_score) {
      best_score = {candidate.matched, id_like};
      best = std::move(candidate);
    }
  }
  return best;
}

}  // namespace save
