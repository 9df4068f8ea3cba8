#include "tree/compare/fingerprint.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "os/memory.hpp"
#include "tree/value/walk.hpp"

namespace save {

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

std::uint64_t Fingerprints::of_number(std::string_view digits) {
  return hash_bytes(digits, static_cast<std::uint64_t>(Kind::Number)) | 1U;
}

std::uint64_t Fingerprints::combine(Value value, const Known& known) {
  auto hash = static_cast<std::uint64_t>(value.kind());
  if (value.is(Kind::String)) {
    if (const Value inside = nested_.open_or_keep(value); inside != value) {
      return hash_bytes({}, of(inside));
    }
    return value.has(Node::kEscaped) ? hash_bytes(value.text(), hash)
                                     : hash_bytes(value.body(), hash);
  }
  if (!value.is_container()) {
    return hash_bytes(value.json(), hash);
  }
  // Where the order does not count, the items' hashes are summed.
  const auto add_item = [&](std::uint64_t item) {
    hash = options_.ignores_order ? hash + hash_bytes({}, item) : hash_bytes({}, hash) + item;
  };
  if (value.has(Node::kUnread)) {
    std::string_view rest = value.json();
    for (std::size_t left = value.size(); left > 0; --left) {
      add_item(of_number(take_number(rest)));
    }
    return hash_bytes({}, hash);
  }
  const References* cut = deep_ == nullptr ? nullptr : known.references;
  for (const Value child : value) {
    // A serializer writes a shared object in full at whichever use comes first, so that use must
    // hash like a reference to it.
    const std::uint64_t inner = cut != nullptr && cut->is_shared(child) ? 1 : of(child, known);
    if (value.is(Kind::Object)) {
      hash += hash_bytes(child.name(), inner);
    } else {
      add_item(inner);
    }
  }
  return hash_bytes({}, hash);
}

std::uint64_t Fingerprints::of(Value value, const Known& known) {
  std::uint64_t& hash = known.hashes.get()[value.id()];
  if (hash == 0) {
    const auto linked =
        known.references == nullptr ? std::nullopt : of_linked(value, *known.references);
    hash = (linked ? *linked : combine(value, known)) | 1U;
  }
  return hash;
}

std::uint64_t Fingerprints::of(Value value) {
  if (latest_.first != &value.tree()) {
    Known& known = known_[&value.tree()];
    if (!known.hashes) {
      known = {os::new_zeros(value.tree().nodes.size()), references_in(value.tree())};
    }
    latest_ = {&value.tree(), &known};
  }
  return of(value, *latest_.second);
}

std::vector<std::uint64_t> Fingerprints::features(Value value) {
  constexpr std::size_t kMostFeatures = 64;
  value = nested_.open_or_keep(value);
  if (const References* references = references_in(value.tree());
      references != nullptr && references->target(value)) {
    value = references->target(value);
  }
  std::vector<std::uint64_t> features{static_cast<std::uint64_t>(value.kind())};
  if (value.has(Node::kUnread)) {
    for (std::string_view rest = value.json(); features.size() <= kMostFeatures;) {
      features.push_back(of_number(take_number(rest)));
    }
  } else {
    for (auto at = value.begin(); at != value.end() && features.size() <= kMostFeatures; ++at) {
      if (value.is(Kind::Object)) {
        features.push_back(hash_bytes((*at).name()));
      }
      features.push_back(value.is(Kind::Object) ? hash_bytes((*at).name(), of(*at)) : of(*at));
    }
  }
  std::ranges::sort(features);
  return features;
}

std::size_t Fingerprints::count_shared(const std::vector<std::uint64_t>& a,
                                       const std::vector<std::uint64_t>& b) {
  std::size_t shared = 0;
  for (auto x = a.begin(), y = b.begin(); x != a.end() && y != b.end();) {
    const std::uint64_t first = *x;
    const std::uint64_t second = *y;
    shared += first == second ? 1 : 0;
    x += first <= second ? 1 : 0;
    y += second <= first ? 1 : 0;
  }
  return shared;
}

double Fingerprints::likeness(const std::vector<std::uint64_t>& a,
                              const std::vector<std::uint64_t>& b) {
  const std::size_t shared = count_shared(a, b);
  // The feature for the kind does not count.
  const std::size_t most = std::max(a.size(), b.size()) - 1;
  return shared == 0 ? 0
         : most == 0 ? 1
                     : static_cast<double>(shared - 1) / static_cast<double>(most);
}

}  // namespace save
