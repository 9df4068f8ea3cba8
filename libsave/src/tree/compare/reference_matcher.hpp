// Pairs the objects that have ids, in two trees that both have references.
//
// Each object has at most one partner, and partners are compared in full. So two trees with no
// change are the same graph, however it is numbered.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "save/diff.hpp"
#include "tree/compare/fingerprint.hpp"
#include "tree/compare/position.hpp"
#include "tree/compare/references.hpp"

namespace save {

class ReferenceMatcher {
 public:
  /// Two values that are compared after the walk.
  struct Pending {
    Value a;
    Value b;
    DiffPosition place;
    std::size_t position;
  };
  enum class Verdict : std::uint8_t { Compare, Settled, OtherObject };

  /// `top` leads to the two trees.
  ReferenceMatcher(const References& a, const References& b, DiffPosition top)
      : a_(a), b_(b), top_(std::move(top)) {}

  std::vector<std::string_view> numbered_members() const { return b_.numbered_members(); }
  bool covers(Value a, Value b) const { return a_.covers(a) && b_.covers(b); }
  /// Called for each pair of values in the walk. It says whether the walk should compare them.
  Verdict meet(Value a, Value b, const DiffPosition& place, std::size_t position);

  std::optional<Pending> take_reference();
  std::optional<Pending> take_tables() { return std::exchange(tables_, std::nullopt); }
  bool point_alike(const Pending& use) const;
  /// The two targets, if neither has a partner yet and they could be one object.
  std::optional<Pending> new_partners(const Pending& use, Fingerprints& fingerprints);
  Change redirection(const Pending& use) const;

  /// How many partners have different ids.
  std::size_t renumbered() const { return renumbered_; }
  bool has_partner(Value object) const {
    return a_.covers(object) ? partners_.contains(object.id()) : taken_.contains(object.id());
  }

 private:
  bool are_partners(Value a, Value b) const;

  const References& a_;
  const References& b_;
  DiffPosition top_;
  std::unordered_map<NodeId, NodeId> partners_;
  std::unordered_set<NodeId> taken_;
  std::unordered_set<std::uint64_t> in_second_;  // The fingerprints of the second tree's objects.
  std::deque<Pending> references_;
  std::optional<Pending> tables_;
  std::size_t renumbered_ = 0;
};

}  // namespace save
