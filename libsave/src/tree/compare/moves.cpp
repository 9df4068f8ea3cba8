#include "tree/compare/moves.hpp"

#include <algorithm>
#include <unordered_map>

#include "tree/compare/dictionaries.hpp"
#include "tree/compare/unordered.hpp"
#include "tree/compare/words.hpp"

namespace save {
namespace {

constexpr double kSameShape = 0.5;
constexpr double kHalfTheValuesToo = 0.75;

// Empty unless the item has a key with an id-like name. A slot number does not identify an item in
// another list.
std::string identity_of(const UnpairedItem& unpaired) {
  const PathStep& item = unpaired.steps.back();
  // The key of a dictionary's entry means nothing in another dictionary.
  const bool is_entry = !item.key.empty() && entry_key(item.object);
  return !is_entry && std::ranges::any_of(item.key, is_id_like) ? path_of({&item, 1}) : "";
}

void pair_by_identity(std::span<const UnpairedItem> removed, std::span<const UnpairedItem> added,
                      Fingerprints& fingerprints, Pairing& pairing) {
  const std::vector<bool> taken = paired_in_first(pairing, removed.size());
  std::unordered_map<std::string, std::size_t> waiting;
  for (std::size_t i = 0; i < removed.size(); ++i) {
    if (!taken[i]) {
      waiting.emplace(identity_of(removed[i]), i);
    }
  }
  waiting.erase("");
  for (std::size_t j = 0; j < added.size() && !waiting.empty(); ++j) {
    const auto same = pairing[j] == kUnpaired ? waiting.find(identity_of(added[j])) : waiting.end();
    if (same != waiting.end() &&
        Fingerprints::likeness(fingerprints.features(removed[same->second].value()),
                               fingerprints.features(added[j].value())) >= kSameShape) {
      pairing[j] = same->second;
      waiting.erase(same);
    }
  }
}

void pair_within_lists(std::span<const UnpairedItem> removed, std::span<const UnpairedItem> added,
                       Fingerprints& fingerprints, Identities& identities, Pairing& pairing) {
  struct Side {
    std::vector<std::size_t> indexes;
    std::vector<Value> values;
  };
  std::unordered_map<std::size_t, std::pair<Side, Side>> lists;
  const auto add = [](Side& side, const UnpairedItem& unpaired, std::size_t index) {
    if (unpaired.steps.back().key.empty() && unpaired.value().is(Kind::Object)) {
      side.indexes.push_back(index);
      side.values.push_back(unpaired.value());
    }
  };
  const std::vector<bool> taken = paired_in_first(pairing, removed.size());
  for (std::size_t i = 0; i < removed.size(); ++i) {
    if (!taken[i]) {
      add(lists[removed[i].list].first, removed[i], i);
    }
  }
  for (std::size_t j = 0; j < added.size(); ++j) {
    if (pairing[j] == kUnpaired) {
      add(lists[added[j].list].second, added[j], j);
    }
  }
  for (const auto& [list, sides] : lists) {
    Pairing inside(sides.second.values.size(), kUnpaired);
    pair_similar(sides.first.values, sides.second.values, fingerprints, kHalfTheValuesToo, inside);
    for (std::size_t j = 0; j < inside.size(); ++j) {
      if (inside[j] != kUnpaired &&
          !identities.distinguish(sides.first.values[inside[j]], sides.second.values[j])) {
        pairing[sides.second.indexes[j]] = sides.first.indexes[inside[j]];
      }
    }
  }
}

}  // namespace

Pairing find_moves(std::span<const UnpairedItem> removed, std::span<const UnpairedItem> added,
                   Fingerprints& fingerprints, Identities& identities) {
  Pairing pairing(added.size(), kUnpaired);
  if (removed.empty() || added.empty()) {
    return pairing;
  }
  std::vector<Value> from(removed.size());
  std::vector<Value> to(added.size());
  std::ranges::transform(removed, from.begin(), &UnpairedItem::value);
  std::ranges::transform(added, to.begin(), &UnpairedItem::value);
  pair_equals(from, to, fingerprints, pairing);
  for (std::size_t j = 0; j < added.size(); ++j) {
    if (pairing[j] != kUnpaired && !to[j].is_container() &&
        removed[pairing[j]].list == added[j].list) {
      pairing[j] = kUnpaired;
    }
  }
  pair_by_identity(removed, added, fingerprints, pairing);
  pair_within_lists(removed, added, fingerprints, identities, pairing);
  return pairing;
}

}  // namespace save
