#include "tree/compare/fingerprint.hpp"

#include <algorithm>

#include <iterator>
#include "base/hash.hpp"

namespace save {

// A string past the nesting limit counts as text here; comparing it reports the limit.
Value Fingerprints::opened(Value value) {
  const Result<Value> inside = nested_.open(value);
  return inside ? *inside : value;
}

const References* Fingerprints::references_in(const Tree& tree) {
  if (deep_ != nullptr || !options_.follows_references) {
    return deep_ != nullptr ? deep_->references_in(tree) : nullptr;
  }
  const auto [known, fresh] = references_.try_emplace(&tree);
  if (fresh) {
    known->second = References::of(tree);
  }
  return known->second ? &*known->second : nullptr;
}

std::optional<std::uint64_t> Fingerprints::of_linked(Value value, const References& references) {
  const Value target = references.target(value);
  if (references.is_id(value) || (target && deep_ != nullptr)) {
    return 0;
  }
  if (deep_ != nullptr || (!target && !references.has_id(value))) {
    return std::nullopt;
  }
  if (!shallow_) {
    shallow_ = std::make_unique<Fingerprints>(nested_, options_);
    shallow_->deep_ = this;
  }
  return shallow_->of(target ? target : value);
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
  const References* cut = deep_ == nullptr ? nullptr : references_in(value.tree());
  for (const Value child : value) {
    // Any one use of a shared object may hold its text, so that one must hash like the others.
    const std::uint64_t part = cut != nullptr && cut->is_shared(child) ? 1 : known[child.id()];
    // A sum for an object, because the order of its members does not count.
    hash = value.is(Kind::Object)   ? hash + hash_bytes(child.name(), part)
           : options_.ignores_order ? hash + hash_bytes({}, part)
                                    : hash_bytes({}, hash) + part;
  }
  return hash_bytes({}, hash);
}

std::uint64_t Fingerprints::of(Value value) {
  std::vector<std::uint64_t>& known = known_[&value.tree()];
  known.resize(value.tree().nodes.size());
  if (known[value.id()] == 0) {
    // Backwards through the nodes, which meets every child before its parent.
    const References* references = references_in(value.tree());
    for (NodeId id = value.node().next; id-- > value.id();) {
      const Value each(&value.tree(), id);
      const auto linked = references == nullptr ? std::nullopt : of_linked(each, *references);
      known[id] = (linked ? *linked : combine(each, known)) | 1U;
    }
  }
  return known[value.id()];
}

std::vector<std::uint64_t> Fingerprints::features(Value value) {
  constexpr std::size_t kMostFeatures = 64;
  value = opened(value);
  if (const References* references = references_in(value.tree());
      references != nullptr && references->target(value)) {
    value = references->target(value);
  }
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

double Fingerprints::likeness(const std::vector<std::uint64_t>& a,
                              const std::vector<std::uint64_t>& b) {
  std::vector<std::uint64_t> shared;
  std::ranges::set_intersection(a, b, std::back_inserter(shared));
  // Without the one for the kind.
  const std::size_t most = std::max(a.size(), b.size()) - 1;
  return shared.empty() ? 0
         : most == 0    ? 1
                        : static_cast<double>(shared.size() - 1) / static_cast<double>(most);
}

}  // namespace save
