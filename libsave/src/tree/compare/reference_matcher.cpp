#include "tree/compare/reference_matcher.hpp"

namespace save {
namespace {

Value resolved(const References& references, Value value) {
  return references.target(value) ? references.target(value) : value;
}

std::string target_label(const References& references, Value value) {
  const Value target = references.target(value);
  return !target ? "" : target.id() == 0 ? "the top level" : path_of(references.steps_to(target));
}

}  // namespace

ReferenceMatcher::Verdict ReferenceMatcher::meet(Value a, Value b, const DiffPosition& place,
                                                 std::size_t position) {
  if (a_.is_id(a) && b_.is_id(b) && a.kind() == b.kind()) {
    renumbered_ += a.text() == b.text() ? 0U : 1U;
    return Verdict::Settled;
  }
  if (a_.target(a) || b_.target(b)) {
    references_.push_back({a, b, place, position});
    return Verdict::Settled;
  }
  if (a == a_.table() && b == b_.table()) {
    tables_ = {a, b, place, position};
    return Verdict::Settled;
  }
  if (!a_.has_id(a) || !b_.has_id(b)) {
    return Verdict::Compare;
  }
  if (has_partner(a) || has_partner(b)) {
    return are_partners(a, b) ? Verdict::Settled : Verdict::OtherObject;
  }
  partners_.emplace(a.id(), b.id());
  taken_.insert(b.id());
  return Verdict::Compare;
}

bool ReferenceMatcher::are_partners(Value a, Value b) const {
  const auto found = partners_.find(a.id());
  return found != partners_.end() && found->second == b.id();
}

std::optional<ReferenceMatcher::Pending> ReferenceMatcher::take_reference() {
  if (references_.empty()) {
    return std::nullopt;
  }
  Pending use = std::move(references_.front());
  references_.pop_front();
  return use;
}

bool ReferenceMatcher::point_alike(const Pending& use) const {
  return are_partners(resolved(a_, use.a), resolved(b_, use.b));
}

std::optional<ReferenceMatcher::Pending> ReferenceMatcher::new_partners(
    const Pending& use, Fingerprints& fingerprints) {
  const Value a = resolved(a_, use.a);
  const Value b = resolved(b_, use.b);
  if (!a_.has_id(a) || !b_.has_id(b) || has_partner(a) || has_partner(b) ||
      (fingerprints.of(a) != fingerprints.of(b) &&
       Fingerprints::likeness(fingerprints.features(a), fingerprints.features(b)) <= 0.5)) {
    return std::nullopt;
  }
  if (in_second_.empty()) {
    for (const Value object : b_.objects()) {
      in_second_.insert(fingerprints.of(object));
    }
  }
  // The old target is still there unchanged, so it is the reference that changed.
  if (fingerprints.of(a) != fingerprints.of(b) && in_second_.contains(fingerprints.of(a))) {
    return std::nullopt;
  }
  return Pending{a, b, top_.extended(a_.steps_to(a), b_.steps_to(b)), use.position};
}

Change ReferenceMatcher::redirection(const Pending& use) const {
  const std::string was = target_label(a_, use.a);
  const std::string now = target_label(b_, use.b);
  return {.old_value = std::string(use.a.json()),
          .new_value = std::string(use.b.json()),
          .old_label = was,
          .new_label = now == was && !now.empty() ? "another object, now at " + now : now};
}

}  // namespace save
