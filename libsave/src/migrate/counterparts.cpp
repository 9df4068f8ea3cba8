#include "migrate/counterparts.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "diff/align.hpp"
#include "diff/keys.hpp"
#include "diff/words.hpp"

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

}  // namespace

Counterparts find_counterparts(std::span<const Value> before, std::span<const Value> after,
                               Fingerprints& fingerprints) {
  const bool same_length = before.size() == after.size();
  Pairing in_place(after.size());
  std::iota(in_place.begin(), in_place.end(), 0);
  // Numbers are coordinates and counts, and [0, 1, 2] doubled has lost no 1.
  if (same_length &&
      std::ranges::all_of(before, [](Value item) { return item.is(Kind::Number); })) {
    return {in_place};
  }
  Counterparts found;
  std::optional<KeyedPairing> keyed = infer_key(before, after);
  if (keyed && is_id_like(keyed->members[0])) {
    found.keys = std::move(keyed->keys_a);
  }
  found.pairing = !found.keys.empty() && (keyed->matched > 0 || !same_length)
                      ? std::move(keyed->pairing)
                      : align(before, after, fingerprints);
  // In a list that grew or shrank, other text is another item.
  for (std::size_t j = 0; j < after.size() && !same_length; ++j) {
    const Value old = found.pairing[j] == kUnpaired ? Value() : before[found.pairing[j]];
    if (old.is(Kind::String) && !may_hold_json(old) && !equivalent(old, after[j])) {
      found.pairing[j] = kUnpaired;
    }
  }
  if (same_length && found.pairing != in_place &&
      likeness(before, after, in_place, fingerprints) >=
          likeness(before, after, found.pairing, fingerprints)) {
    found.pairing = std::move(in_place);
  }
  return found;
}

}  // namespace save
