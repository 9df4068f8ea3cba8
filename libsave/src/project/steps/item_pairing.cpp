#include "project/steps/item_pairing.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <numeric>
#include <string>
#include <unordered_map>
#include <utility>

#include "base/strings.hpp"
#include "project/steps/loss_rules.hpp"
#include "tree/compare/align.hpp"
#include "tree/compare/keys.hpp"
#include "tree/compare/words.hpp"
#include "tree/value/walk.hpp"

namespace save {
namespace {

std::size_t likeness(std::span<const Value> before, std::span<const Value> after,
                     const Pairing& pairing, Fingerprints& fingerprints) {
  std::vector<std::uint64_t> shared;
  for (std::size_t j = 0; j < pairing.size(); ++j) {
    if (pairing[j] == kUnpaired) {
      continue;
    }
    const Value a = before[pairing[j]];
    if (a.is_container()) {
      std::ranges::set_intersection(fingerprints.features(a), fingerprints.features(after[j]),
                                    std::back_inserter(shared));
    } else if (a.json() == after[j].json()) {
      shared.emplace_back();
    }
  }
  return shared.size();
}

// Returns a pairing only if the second list is the first in another order.
std::optional<Pairing> as_permutation(std::span<const Value> before, std::span<const Value> after,
                                      Fingerprints& fingerprints) {
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> unused;
  for (std::size_t i = before.size(); i-- > 0;) {
    unused[fingerprints.of(before[i])].push_back(i);
  }
  Pairing pairing;
  for (const Value item : after) {
    std::vector<std::size_t>& equal = unused[fingerprints.of(item)];
    if (equal.empty()) {
      return std::nullopt;
    }
    pairing.push_back(equal.back());
    equal.pop_back();
  }
  return pairing;
}

std::optional<KeyedPairing> pair_by_id(std::span<const Value> before,
                                       std::span<const Value> after) {
  std::optional<KeyedPairing> keyed = infer_key(before, after);
  return keyed && is_id_like(keyed->members[0]) ? std::move(keyed) : std::nullopt;
}

// In a list that grew or shrank, a different text counts as a different item and not as an edit.
bool is_other_text(Value before, Value after) {
  return before.is(Kind::String) && !may_hold_json(before) && !equivalent(before, after);
}

// The values that identify an object or list: its texts in lower case, or its numbers if it has no
// text.
std::vector<std::string> marks_of(Value item, bool allow_numbers) {
  std::vector<std::string> texts;
  std::vector<std::string> numbers;
  for (const Value value : Subtree(item)) {
    if (value != item && !value.is_container() && holds_data(value)) {
      (value.is(Kind::String) ? texts : numbers).push_back(lowercase(value.text()));
    }
  }
  return texts.empty() && allow_numbers ? numbers : texts;
}

// Pairs each rebuilt item with the old one that has most of its marks, since a script that filters
// a list may also rename the members. `guessed` decides a tie.
Pairing pair_by_marks(std::span<const Value> before, std::span<const Value> after,
                      const Pairing& guessed) {
  constexpr std::size_t kMostHolders = 16;  // A more common mark is weak evidence, and slow.
  // Equal numbers are often a coincidence, so they are used only to identify which items were left
  // out.
  const bool allow_numbers = after.size() < before.size();
  std::unordered_map<std::string, std::vector<std::size_t>> holders;
  for (std::size_t i = 0; i < before.size(); ++i) {
    for (std::string& mark : marks_of(before[i], allow_numbers)) {
      holders[std::move(mark)].push_back(i);
    }
  }
  struct Candidate {
    std::size_t shared;
    std::size_t old;
    std::size_t now;
  };
  std::vector<Candidate> candidates;
  for (std::size_t j = 0; j < after.size(); ++j) {
    std::map<std::size_t, std::size_t> votes;
    for (const std::string& mark : marks_of(after[j], allow_numbers)) {
      const std::vector<std::size_t>& items = holders[mark];
      for (std::size_t k = 0; k < items.size() && items.size() <= kMostHolders; ++k) {
        ++votes[items[k]];
      }
    }
    for (const auto& [i, shared] : votes) {
      candidates.push_back({shared, i, j});
    }
  }
  std::ranges::stable_sort(candidates, std::greater(), [&](const Candidate& each) {
    return std::pair(each.shared, each.old == guessed[each.now]);
  });
  Pairing pairing(after.size(), kUnpaired);
  std::vector<bool> taken(before.size());
  for (const Candidate& each : candidates) {
    if (pairing[each.now] == kUnpaired && !taken[each.old]) {
      pairing[each.now] = each.old;
      taken[each.old] = true;
    }
  }
  return pairing;
}

// Pairs the items of a list that a script rebuilt with a different length. `may_go[i]` is true if
// the step may drop `before[i]`.
Pairing pair_resized(std::span<const Value> before, std::span<const Value> after,
                     const std::vector<bool>& may_go, const Pairing& guessed) {
  Pairing pairing = pair_by_marks(before, after, guessed);
  const std::vector<bool> taken = paired_in_first(pairing, before.size());
  std::vector<std::size_t> staying;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (!taken[i] && !may_go[i]) {
      staying.push_back(i);
    }
  }
  // If the old items that may not be dropped are exactly as many as the unpaired new ones, pair
  // them in order.
  const bool counts_match = std::ranges::count(may_go, true) > 0 &&
                            std::cmp_equal(staying.size(), std::ranges::count(pairing, kUnpaired));
  for (std::size_t j = 0, next = 0; j < after.size(); ++j) {
    if (pairing[j] == kUnpaired && counts_match) {
      pairing[j] = staying[next++];
    } else if (pairing[j] == kUnpaired && guessed[j] != kUnpaired && !taken[guessed[j]]) {
      pairing[j] = guessed[j];
    }
  }
  return pairing;
}

ItemPairing guess_item_pairing(std::span<const Value> before, std::span<const Value> after,
                               bool is_traced, Fingerprints& fingerprints) {
  const bool same_length = before.size() == after.size();
  Pairing in_place(after.size());
  std::iota(in_place.begin(), in_place.end(), 0);
  // A list of numbers holds coordinates or counts, so it is paired by position. Doubling [0, 1, 2]
  // does not lose the 1.
  if (same_length &&
      std::ranges::all_of(before, [](Value item) { return item.is(Kind::Number); })) {
    return {in_place};
  }
  if (auto reordered = same_length ? as_permutation(before, after, fingerprints) : std::nullopt) {
    return {std::move(*reordered)};
  }
  const std::optional<KeyedPairing> keyed = pair_by_id(before, after);
  ItemPairing found{keyed && (keyed->matched > 0 || !same_length)
                        ? keyed->pairing
                        : align(before, after, fingerprints),
                    keyed ? keyed->keys_a : std::vector<Value>()};
  for (std::size_t j = 0; j < after.size() && !same_length; ++j) {
    const Value old = found.pairing[j] == kUnpaired ? Value() : before[found.pairing[j]];
    if (is_other_text(old, after[j])) {
      found.pairing[j] = kUnpaired;
    }
  }
  // If other items keep their ids, an item with a new id and no value in common with the old one is
  // a different item. This guess is not needed for a step that has a trace.
  const bool keeps_ids = !is_traced && same_length && keyed && keyed->matched > 0;
  for (std::size_t j = 0; j < after.size() && keeps_ids; ++j) {
    if (keyed->pairing[j] == kUnpaired && have_nothing_in_common(before[j], after[j])) {
      in_place[j] = kUnpaired;
    }
  }
  if (same_length && found.pairing != in_place &&
      likeness(before, after, in_place, fingerprints) >=
          likeness(before, after, found.pairing, fingerprints)) {
    found.pairing = std::move(in_place);
  }
  return found;
}

}  // namespace

ItemPairing find_item_pairing(std::span<const Value> before, std::span<const Value> after,
                              bool is_same_list, const std::vector<bool>& may_go,
                              const Provenance& provenance, Fingerprints& fingerprints) {
  if (before.empty() || !provenance.traces(before.front())) {
    return guess_item_pairing(before, after, false, fingerprints);
  }
  // Only the items that have no source are guessed at. A single value that was removed has no
  // counterpart, but an object may have been removed, rebuilt and inserted again.
  ItemPairing found{Pairing(after.size(), kUnpaired)};
  std::vector<Value> old;
  std::vector<Value> now;
  std::vector<std::size_t> now_indexes;
  const auto index_of = [&](Value item) {
    const auto at = std::ranges::lower_bound(before, item.id(), {}, &Value::id);
    return at != before.end() && *at == item ? static_cast<std::size_t>(at - before.begin())
                                             : kUnpaired;
  };
  std::ranges::copy_if(before, std::back_inserter(old), [&](Value item) {
    return !provenance.is_kept(item) &&
           (!is_same_list || item.is_container() || provenance.was_assigned(item));
  });
  for (std::size_t j = 0; j < after.size(); ++j) {
    if (const Value source = provenance.source_of(after[j])) {
      found.pairing[j] = index_of(source);
    } else if (after[j].is_container() || !provenance.is_inserted(after[j])) {
      now.push_back(after[j]);
      now_indexes.push_back(j);
    }
  }
  Pairing guessed = guess_item_pairing(old, now, true, fingerprints).pairing;
  if (now.size() != old.size() && !now.empty() && std::ranges::all_of(now, &Value::is_container)) {
    const std::optional<KeyedPairing> keyed = pair_by_id(old, now);
    if (!keyed || keyed->matched == 0) {
      std::vector<bool> old_may_go(old.size());
      for (std::size_t i = 0; i < old.size(); ++i) {
        old_may_go[i] = may_go[index_of(old[i])];
      }
      guessed = pair_resized(old, now, old_may_go, guessed);
    }
  }
  // In a list that grew or shrank, an assignment to an item may be part of a shift. So a number
  // counts as edited only if it also has a partner when the whole lists are aligned.
  const bool is_resized = before.size() != after.size();
  const auto is_number = [](Value item) { return item.is(Kind::Number); };
  const std::vector<bool> aligned =
      is_resized && std::ranges::any_of(old, is_number)
          ? paired_in_first(align(before, after, fingerprints), before.size())
          : std::vector<bool>();
  const auto is_edit = [&](Value item, Value next) {
    return is_number(item) ? aligned[index_of(item)] || equivalent(item, next)
                           : !is_other_text(item, next) ||
                                 (provenance.was_read(item) && is_derived(item, next));
  };
  for (std::size_t j = 0; j < now.size(); ++j) {
    if (guessed[j] != kUnpaired && (!is_resized || is_edit(old[guessed[j]], now[j]))) {
      found.pairing[now_indexes[j]] = index_of(old[guessed[j]]);
    }
  }
  if (std::optional<KeyedPairing> keyed = pair_by_id(before, after)) {
    found.keys = std::move(keyed->keys_a);
  }
  return found;
}

}  // namespace save
