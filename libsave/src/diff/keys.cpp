#include "diff/keys.hpp"

#include <algorithm>
#include <deque>
#include <unordered_map>
#include <utility>

#include "core/decimal.hpp"
#include "core/error.hpp"
#include "core/selector.hpp"
#include "core/utf8.hpp"
#include "diff/words.hpp"
#include "syntax/nested_json.hpp"

namespace save {
namespace {

// Fills in the pairing. Returns the first value of a key that two items on one side share, or
// nothing.
Value pair_keys(KeyedPairing& keyed) {
  struct Seen {
    std::size_t in_a = kUnpaired;
    bool in_b = false;
  };
  const std::size_t width = keyed.members.size();
  std::deque<std::string> made;
  const auto text_of = [&](const std::vector<Value>& keys, std::size_t item) -> std::string_view {
    const Value key = keys[item * width];
    if (width == 1 && !key.node().escaped) {
      return key.is(Kind::String) ? key.body() : key.json();
    }
    std::string& text = made.emplace_back(key.text());
    for (std::size_t i = 1; i < width; ++i) {
      text = fmt::format("{} {}{}", text.size(), text, keys[item * width + i].text());
    }
    return text;
  };
  std::unordered_map<std::string_view, Seen> seen(keyed.keys_a.size());
  for (std::size_t i = 0; i < keyed.keys_a.size() / width; ++i) {
    if (!seen.emplace(text_of(keyed.keys_a, i), Seen{i}).second) {
      return keyed.keys_a[i * width];
    }
  }
  for (std::size_t j = 0; j < keyed.keys_b.size() / width; ++j) {
    Seen& entry = seen[text_of(keyed.keys_b, j)];
    if (std::exchange(entry.in_b, true)) {
      return keyed.keys_b[j * width];
    }
    keyed.pairing.push_back(entry.in_a);
    keyed.matched += entry.in_a == kUnpaired ? 0 : 1;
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

// The members of one item that could be keys, each with its value in every item that has one.
class Candidates {
 public:
  Candidates(Value first, std::span<const std::string_view> never) {
    for (const Value member : first) {
      if (could_be_key(member) && std::ranges::count(never, member.name()) == 0 &&
          index_.emplace(member.name(), all_.size()).second) {
        all_.push_back({{std::string(member.name())}, {}, {}});
      }
    }
  }

  void collect(std::span<const Value> items, std::vector<Value> KeyedPairing::* side) {
    for (std::size_t i = 0; i < items.size(); ++i) {
      for (const Value member : items[i]) {
        const auto found = index_.find(member.name());
        if (found == index_.end()) {
          continue;
        }
        // A member that is unfit or missing in one item ends its candidate's run for good.
        std::vector<Value>& keys = all_[found->second].*side;
        if (!could_be_key(member)) {
          index_.erase(found);
          keys.clear();
        } else if (keys.size() == i) {
          keys.push_back(member);
        }
      }
    }
  }

  std::vector<KeyedPairing>& all() { return all_; }

 private:
  std::unordered_map<std::string_view, std::size_t> index_;
  std::vector<KeyedPairing> all_;
};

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
    return fail(ErrorCode::Ambiguous, "two items share {}{}", shortened(repeated.json(), 60),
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
  Candidates candidates(a.empty() ? b.front() : a.front(), never);
  candidates.collect(a, &KeyedPairing::keys_a);
  candidates.collect(b, &KeyedPairing::keys_b);

  KeyedPairing* best = nullptr;
  std::pair<std::size_t, bool> best_score{0, false};
  for (KeyedPairing& candidate : candidates.all()) {
    const bool id_like = is_id_like(candidate.members[0]);
    const bool could_win = std::pair(std::min(a.size(), b.size()), id_like) > best_score;
    if (could_win && candidate.keys_a.size() == a.size() && candidate.keys_b.size() == b.size() &&
        !pair_keys(candidate) && std::pair(candidate.matched, id_like) > best_score) {
      best = &candidate;
      best_score = {candidate.matched, id_like};
    }
  }
  return best == nullptr ? std::nullopt : std::optional(std::move(*best));
}

}  // namespace save
