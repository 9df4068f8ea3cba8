#include "tree/compare/unordered.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_map>

namespace save {

void pair_equals(std::span<const Value> a, std::span<const Value> b, Fingerprints& fingerprints,
                 Pairing& pairing) {
  const std::vector<bool> taken = paired_in_first(pairing, a.size());
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> waiting;
  for (std::size_t i = a.size(); i-- > 0;) {
    if (!taken[i]) {
      waiting[fingerprints.of(a[i])].push_back(i);
    }
  }
  for (std::size_t j = 0; j < b.size() && !waiting.empty(); ++j) {
    const auto same = pairing[j] == kUnpaired ? waiting.find(fingerprints.of(b[j])) : waiting.end();
    if (same != waiting.end() && !same->second.empty()) {
      pairing[j] = same->second.back();
      same->second.pop_back();
    }
  }
}

void pair_similar(std::span<const Value> a, std::span<const Value> b, Fingerprints& fingerprints,
                  double least, Pairing& pairing) {
  constexpr std::size_t kPairsPerValue = 50;
  std::vector<bool> taken = paired_in_first(pairing, a.size());
  std::vector<std::size_t> from;
  std::vector<std::size_t> to;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (!taken[i] && a[i].is_container()) {
      from.push_back(i);
    }
  }
  for (std::size_t j = 0; j < b.size(); ++j) {
    if (pairing[j] == kUnpaired && b[j].is_container()) {
      to.push_back(j);
    }
  }
  if (from.size() * to.size() > kPairsPerValue * (a.size() + b.size())) {
    return;
  }
  std::vector<std::vector<std::uint64_t>> theirs(from.empty() ? 0 : to.size());
  for (std::size_t j = 0; j < theirs.size(); ++j) {
    theirs[j] = fingerprints.features(b[to[j]]);
  }
  std::vector<std::tuple<double, std::size_t, std::size_t>> pairs;
  for (const std::size_t i : theirs.empty() ? std::vector<std::size_t>() : from) {
    const std::vector<std::uint64_t> mine = fingerprints.features(a[i]);
    for (std::size_t j = 0; j < to.size(); ++j) {
      if (const double likeness = Fingerprints::likeness(mine, theirs[j]); likeness >= least) {
        pairs.emplace_back(-likeness, i, to[j]);
      }
    }
  }
  std::ranges::sort(pairs);
  for (const auto& [likeness, i, j] : pairs) {
    if (!taken[i] && pairing[j] == kUnpaired) {
      taken[i] = true;
      pairing[j] = i;
    }
  }
}

}  // namespace save
