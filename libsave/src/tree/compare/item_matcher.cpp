#include "tree/compare/item_matcher.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/hash.hpp"
#include "tree/compare/unordered.hpp"

namespace save {
namespace {

// An item may be a string that holds its object.
Result<void> open_items(Children& items, NestedJson& nested) {
  items.nested = &nested;
  items.objects = items.values;
  for (Value& item : items.objects) {
    if (item.is(Kind::String)) {
      SAVE_TRY(inside, nested.open(item));
      item = inside;
    }
  }
  return {};
}

bool is_in_place(const Pairing& pairing, std::size_t size_a) {
  for (std::size_t j = 0; j < pairing.size(); ++j) {
    if (pairing[j] != j && pairing[j] != kUnpaired) {
      return false;
    }
  }
  return pairing.size() == size_a;
}

}  // namespace

bool ItemMatcher::is_unordered() const {
  return std::ranges::any_of(rules_.unordered,
                             [&](const Path& path) { return place_.is_at(path); });
}

const DiffRules::Key* ItemMatcher::declared_key() const {
  const auto found = std::ranges::find_if(
      rules_.keys, [&](const DiffRules::Key& key) { return place_.is_at(key.list); });
  return found == rules_.keys.end() ? nullptr : &*found;
}

bool ItemMatcher::is_ignored(const Descent& descent) {
  if (rules_.ignore.empty()) {
    return false;
  }
  for (const Value member : descent) {
    const PathStep step{.value = member, .is_member = true};
    place_.push(step, step);
  }
  const bool ignored = collector_.is_ignored(place_);
  for (std::size_t left = descent.size(); left > 0; --left) {
    place_.pop();
  }
  return ignored;
}

bool ItemMatcher::is_ignored(const PathStep& item, const Descent& descent) {
  if (rules_.ignore.empty()) {
    return false;
  }
  place_.push(item, item);
  const bool ignored = is_ignored(descent);
  place_.pop();
  return ignored;
}

bool ItemMatcher::is_replaced(Value a, Value b) {
  const auto may_be_object = [](Value value) {
    return value.is(Kind::Object) || may_hold_json(value);
  };
  if (place_.steps().empty() || (!may_be_object(a) && !may_be_object(b))) {
    return false;
  }
  const PathStep& step = place_.steps().back();
  const bool is_slot = step.is_slot;
  if (const std::vector<Descent> signs = identities_.distinguish_from_empty(a, b, !step.is_member);
      !signs.empty()) {
    return !std::ranges::all_of(signs, [&](const Descent& each) { return is_ignored(each); });
  }
  const std::optional<Descent> sign = is_slot ? identities_.distinguish(a, b) : std::nullopt;
  return sign && !is_ignored(*sign);
}

bool ItemMatcher::are_different(const PathStep& a, const PathStep& b) {
  const std::optional<Descent> sign = identities_.distinguish(a.value, b.value);
  return sign && !is_ignored(b, *sign);
}

Result<ItemMatch> ItemMatcher::match(Children& from, Children& to,
                                     std::span<const std::string_view> never) {
  aligned_.reset();
  SAVE_CHECK(open_items(from, identities_.nested()));
  SAVE_CHECK(open_items(to, identities_.nested()));
  const std::span<const Value> a = from.objects;
  const std::span<const Value> b = to.objects;
  to.is_slot.resize(to.size());
  if (const DiffRules::Key* declared = declared_key()) {
    Result<KeyedPairing> keyed = pair_by_key(a, b, declared->members, &identities_.nested());
    if (keyed) {
      const Meaning meaning = Meanings().of(declared->members.front());
      return use_key(from, to, {std::move(*keyed), KeyClaim::Entry, meaning}, false);
    }
    collector_.warn_of_key(place_, fmt::format("{}", fmt::join(declared->members, ",")),
                           keyed.error());
  } else if (std::optional<ChosenKey> chosen = infer(from, to, never)) {
    return use_key(from, to, std::move(*chosen), true);
  }

  const bool unordered = is_unordered();
  Pairing pairing = unordered ? without_order(from, to) : by_order(from, to);
  if (!unordered && aligned_->gave_up) {
    collector_.warn_of_alignment(place_);
  }
  // One thing replaces another only where the list is a row of slots. Elsewhere, it is a removal
  // and an addition.
  const bool keeps_length = !unordered && a.size() == b.size();
  for (std::size_t j = 0; j < b.size(); ++j) {
    const std::size_t i = pairing[j];
    to.is_slot[j] = keeps_length && i == j;
    if (i != kUnpaired && !to.is_slot[j] && b[j].is(Kind::Object) &&
        !are_spelled_alike(a[i], b[j]) && are_different(from.step(i), to.step(j))) {
      pairing[j] = kUnpaired;
    }
  }
  return ItemMatch{std::move(pairing)};
}

std::optional<ChosenKey> ItemMatcher::infer(const Children& from, const Children& to,
                                            std::span<const std::string_view> never) {
  const std::span<const Value> a = from.objects;
  const std::span<const Value> b = to.objects;
  const Children& items = a.empty() ? to : from;
  // A rule that leaves out one whole item says nothing about the members of the others.
  std::size_t first = 0;
  while (first < items.size() &&
         (!items.objects[first].is(Kind::Object) || is_ignored(items.step(first), {}))) {
    ++first;
  }
  const bool heeds_rules = first < items.size();
  const PathStep sample = items.values.empty() ? PathStep() : items.step(heeds_rules ? first : 0);
  if (!sample.object.is(Kind::Object)) {
    return std::nullopt;
  }
  std::optional<std::size_t> order_cost;
  const KeyJudge judge{sample.object,
                       [&](const Descent& descent) {
                         return std::ranges::count(never, descent.back().name()) > 0 ||
                                (heeds_rules && is_ignored(sample, descent));
                       },
                       [&](const Pairing& pairing) { return cost_of(from, to, pairing); },
                       [&] {
                         order_cost =
                             order_cost ? order_cost : cost_of(from, to, by_order(from, to));
                         return *order_cost;
                       }};
  std::optional<ChosenKey> chosen = choose_key(a, b, identities_, judge);
  // Two items that swap in a row with empty slots have changed their slots, which is not noise.
  if (chosen && chosen->keyed.is_partial && a.size() == b.size() &&
      std::ranges::any_of(b, [&](Value item) { return identities_.is_empty(item); })) {
    std::size_t in_place = 0;
    for (std::size_t j = 0; j < b.size(); ++j) {
      in_place += chosen->keyed.pairing[j] == j ? 1U : 0U;
    }
    return 4 * in_place >= b.size() ? std::nullopt : std::move(chosen);
  }
  return chosen;
}

ItemMatch ItemMatcher::use_key(Children& from, Children& to, ChosenKey chosen, bool is_inferred) {
  KeyedPairing& keyed = chosen.keyed;
  const std::vector<std::string>& key = *keys_.insert(keyed.members).first;
  const auto name = [&](Children& items, const std::vector<Value>& keys) {
    items.key = key;
    items.has_key.resize(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
      items.has_key[i] = static_cast<bool>(keys[i * key.size()]);
    }
  };
  name(from, keyed.keys_a);
  name(to, keyed.keys_b);
  // A key that gives an item's position does not identify the item, so paired items are slots. The
  // list is also a row of slots if its ids name kinds of things and all keep their positions; a new
  // id then replaces an old one.
  const bool names_places = chosen.meaning == Meaning::Place || chosen.meaning == Meaning::Measure;
  const bool is_row = chosen.claim == KeyClaim::OwnId && !is_generated(chosen) && !is_unordered() &&
                      is_in_place(keyed.pairing, from.size());
  for (std::size_t j = 0; j < to.size(); ++j) {
    to.is_slot[j] = keyed.pairing[j] == kUnpaired ? is_row : names_places;
  }
  const bool is_doubtful =
      chosen.claim == KeyClaim::Number ||
      (chosen.claim == KeyClaim::Text && !to.values.empty() && to.objects.front().size() == 1);
  return {std::move(keyed.pairing), fmt::format("{}", fmt::join(key, ",")), is_inferred,
          is_doubtful};
}

// Ignored members are not hashed. Otherwise a timestamp in each item would make all the items
// differ.
std::vector<std::uint64_t> ItemMatcher::hashes_of(const Children& items) {
  std::vector<std::string_view> ignored;
  if (!rules_.ignore.empty() && !items.values.empty() && items.objects.front().is(Kind::Object) &&
      !is_ignored(items.step(0), {})) {
    for (const Value member : items.objects.front()) {
      if (is_ignored(items.step(0), {member})) {
        ignored.push_back(member.name());
      }
    }
    std::ranges::sort(ignored);
  }
  std::vector<std::uint64_t> hashes;
  hashes.reserve(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (ignored.empty() || !items.objects[i].is(Kind::Object)) {
      hashes.push_back(fingerprints_.of(items.values[i]));
      continue;
    }
    hashes.push_back(0);
    for (const Value member : items.objects[i]) {
      if (!std::ranges::binary_search(ignored, member.name())) {
        hashes.back() += hash_bytes(member.name(), fingerprints_.of(member));
      }
    }
  }
  return hashes;
}

const Pairing& ItemMatcher::by_order(const Children& from, const Children& to) {
  if (!aligned_) {
    const auto has_empty_slots = [&] {
      const auto is_empty = [&](Value item) { return identities_.is_empty(item); };
      return std::ranges::any_of(to.objects, [](Value item) { return item.is(Kind::Object); }) &&
             (std::ranges::any_of(from.values, is_empty) ||
              std::ranges::any_of(to.values, is_empty));
    };
    aligned_ = align(from.values, to.values, fingerprints_,
                     {hashes_of(from), hashes_of(to),
                      [&](Value item) { return identities_.hash_of(item); }, has_empty_slots});
  }
  return aligned_->pairing;
}

Pairing ItemMatcher::without_order(const Children& from, const Children& to) {
  Pairing pairing(to.values.size(), kUnpaired);
  pair_equals(from.values, to.values, fingerprints_, pairing);
  pair_equals(from.values, to.values, orderless_, pairing);
  pair_similar(from.values, to.values, orderless_, 0.5, pairing);
  if (is_reordered(pairing)) {
    collector_.count_ignored();
  }
  return pairing;
}

// Counts the members that differ, all the members of an item without a partner, and a new order.
std::size_t ItemMatcher::cost_of(const Children& from, const Children& to, const Pairing& pairing) {
  const auto weight = [&](Value item) {
    return std::max<std::size_t>(1, fingerprints_.features(item).size() / 2);
  };
  std::size_t cost = is_reordered(pairing) ? 1 : 0;
  const std::vector<bool> kept = paired_in_first(pairing, from.values.size());
  for (std::size_t i = 0; i < kept.size(); ++i) {
    cost += kept[i] ? 0 : weight(from.values[i]);
  }
  for (std::size_t j = 0; j < pairing.size(); ++j) {
    if (pairing[j] == kUnpaired) {
      cost += weight(to.values[j]);
    } else if (const Value partner = from.values[pairing[j]];
               fingerprints_.of(partner) != fingerprints_.of(to.values[j])) {
      const std::vector<std::uint64_t> was = fingerprints_.features(partner);
      const std::vector<std::uint64_t> is = fingerprints_.features(to.values[j]);
      cost += std::max<std::size_t>(
          1, std::max(was.size(), is.size()) - Fingerprints::count_shared(was, is));
    }
  }
  return cost;
}

}  // namespace save
