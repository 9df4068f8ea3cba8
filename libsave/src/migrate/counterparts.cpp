#include "migrate/counterparts.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <unordered_map>

#include "diff/align.hpp"
#include "diff/keys.hpp"
#include "diff/words.hpp"
#include "migrate/loss_rules.hpp"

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

// Nothing unless the second list is the first in another order.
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

Counterparts guess_counterparts(std::span<const Value> before, std::span<const Value> after,
                                Fingerprints& fingerprints) {
  const bool same_length = before.size() == after.size();
  Pairing in_place(after.size());
  std::iota(in_place.begin(), in_place.end(), 0);
  // Numbers are coordinates and counts, and [0, 1, 2] doubled has lost no 1.
  if (same_length &&
      std::ranges::all_of(before, [](Value item) { return item.is(Kind::Number); })) {
    return {in_place};
  }
  if (auto reordered = same_length ? as_permutation(before, after, fingerprints) : std::nullopt) {
    return {std::move(*reordered)};
  }
  const std::optional<KeyedPairing> keyed = pair_by_id(before, after);
  Counterparts found{keyed && (keyed->matched > 0 || !same_length)
                         ? keyed->pairing
                         : align(before, after, fingerprints),
                     keyed ? keyed->keys_a : std::vector<Value>()};
  // In a list that grew or shrank, other text is another item.
  for (std::size_t j = 0; j < after.size() && !same_length; ++j) {
    const Value old = found.pairing[j] == kUnpaired ? Value() : before[found.pairing[j]];
    if (old.is(Kind::String) && !may_hold_json(old) && !equivalent(old, after[j])) {
      found.pairing[j] = kUnpaired;
    }
  }
  // Where other items keep their ids, one with a new id and nothing of the old is another item.
  for (std::size_t j = 0; j < after.size() && same_length && keyed && keyed->matched > 0; ++j) {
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

Counterparts find_counterparts(std::span<const Value> before, std::span<const Value> after,
                               bool is_same_list, const Provenance& provenance,
                               Fingerprints& fingerprints) {
  if (before.empty() || !provenance.traces(before.front())) {
    return guess_counterparts(before, after, fingerprints);
  }
  // Only the items that have no source are guessed at. A single value that was removed has no
  // counterpart, but an object may have been removed, rebuilt and inserted again.
  Counterparts found{Pairing(after.size(), kUnpaired)};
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
  const Pairing guessed = guess_counterparts(old, now, fingerprints).pairing;
  for (std::size_t j = 0; j < now.size(); ++j) {
    found.pairing[now_indexes[j]] = guessed[j] == kUnpaired ? kUnpaired : index_of(old[guessed[j]]);
  }
  if (std::optional<KeyedPairing> keyed = pair_by_id(before, after)) {
    found.keys = std::move(keyed->keys_a);
  }
  return found;
}

}  // namespace save
