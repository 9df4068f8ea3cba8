#include "diff/fingerprint.hpp"

#include <algorithm>

#include "core/hash.hpp"

namespace save {

// A string past the nesting limit counts as text here; comparing it reports the limit.
Value Fingerprints::opened(Value value) {
  const Result<Value> inside = nested_.open(value);
  return inside ? *inside : value;
}

std::uint64_t Fingerprints::combine(Value value, const std::vector<std::uint64_t>& known) {
  auto hash = static_cast<std::uint64_t>(value.kind());
  if (value.is(Kind::String)) {
    if (const Value inside = opened(value); inside != value) {
      return hash_bytes({}, of(inside));
    }
    return value.node().escaped ? hash_bytes(value.text(), hash) : hash_bytes(value.body(), hash);
  }
  if (!value.is_container()) {
    return hash_bytes(value.json(), hash);
  }
  for (const Value child : value) {
    // A sum for an object, because the order of its members does not count.
    hash = value.is(Kind::Object) ? hash + hash_bytes(child.name(), known[child.id()])
                                  : hash_bytes({}, hash) + known[child.id()];
  }
  return hash_bytes({}, hash);
}

std::uint64_t Fingerprints::of(Value value) {
  std::vector<std::uint64_t>& known = known_[&value.tree()];
  known.resize(value.tree().nodes.size());
  if (known[value.id()] == 0) {
    // Backwards through the nodes, which meets every child before its parent.
    for (NodeId id = value.node().next; id-- > value.id();) {
      known[id] = combine({&value.tree(), id}, known) | 1U;
    }
  }
  return known[value.id()];
}

std::vector<std::uint64_t> Fingerprints::features(Value value) {
  constexpr std::size_t kMostFeatures = 64;
  value = opened(value);
  std::vector<std::uint64_t> features{static_cast<std::uint64_t>(value.kind())};
  for (const Value child : value) {
    if (features.size() > kMostFeatures) {
      break;
    }
    if (value.is(Kind::Object)) {
      features.push_back(hash_bytes(child.name()));
      features.push_back(hash_bytes(child.name(), of(child)));
    } else {
      features.push_back(of(child));
    }
  }
  std::ranges::sort(features);
  return features;
}

}  // namespace save
