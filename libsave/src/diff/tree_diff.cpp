#include "diff/tree_diff.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "core/decimal.hpp"
#include "core/error.hpp"
#include "diff/align.hpp"
#include "diff/keys.hpp"
#include "diff/members.hpp"
#include "diff/noise.hpp"
#include "diff/summary.hpp"
#include "diff/trail.hpp"
#include "diff/words.hpp"
#include "syntax/nested_json.hpp"

namespace save {
namespace {

using Operation = SaveDiffOperation;

// The children of one container that take part, and how a path names each.
struct Children {
  Foothold at(std::size_t i) const {
    return {values[i], numbers[i], keys.empty() ? Value() : keys[i]};
  }

  std::vector<Value> values;
  std::vector<std::optional<std::size_t>> numbers;
  std::vector<Value> keys;
};

bool is_listed(const DiffSide& side, const std::unordered_set<NodeId>& nodes, Value value) {
  return !nodes.empty() && &value.tree() == &side.root.tree() && nodes.contains(value.id());
}

Children children_of(Value container, const DiffSide& side, bool as_list) {
  Children children;
  std::size_t index = 0;
  for (const Value child : as_list ? container.items() : container.children()) {
    if (!is_listed(side, side.hidden, child)) {
      children.values.push_back(child);
      children.numbers.emplace_back(index);
    }
    ++index;
  }
  if (!as_list) {
    children.numbers = occurrences(children.values);
  }
  return children;
}

bool is_reordered(Pairing pairing) {
  std::erase(pairing, kUnpaired);
  return !std::ranges::is_sorted(pairing);
}

class TreeDiff {
 public:
  TreeDiff(const DiffSide& a, const DiffSide& b, const DiffRules& rules, bool ignore_noise)
      : a_(a), b_(b), rules_(rules), ignore_noise_(ignore_noise) {}

  Result<TreeDifference> run() {
    SAVE_CHECK(compare(a_.root, b_.root));
    return std::move(out_);
  }

 private:
  Result<void> compare(Value a, Value b) {
    if (a.json() == b.json()) {
      return {};
    }
    if (trail_.at_member() && a.is_list() && b.is_list() &&
        (a.is(Kind::Array) || b.is(Kind::Array) || declared_key() != nullptr)) {
      return compare_lists(a, b);
    }
    if (a.kind() != b.kind() && a.takes_members() && b.takes_members()) {
      return compare_objects(a, b);
    }
    if (a.kind() != b.kind()) {
      modified(a, b, std::nullopt);
      return {};
    }
    switch (a.kind()) {
      case Kind::Object: return compare_objects(a, b);
      case Kind::Array: return compare_lists(a, b);
      case Kind::String: return compare_strings(a, b);
      default: compare_scalars(a, b); return {};
    }
  }

  Result<void> compare_strings(Value a, Value b) {
    if (a.text() == b.text()) {
      return {};
    }
    if (may_hold_json(a) && may_hold_json(b)) {
      SAVE_TRY(inside_a, nested_.open(a));
      SAVE_TRY(inside_b, nested_.open(b));
      if (inside_a.is_container() && inside_a.kind() == inside_b.kind()) {
        return compare(inside_a, inside_b);
      }
    }
    compare_scalars(a, b);
    return {};
  }

  void compare_scalars(Value a, Value b) {
    if (a.tree().is_prefs && b.tree().is_prefs && a.is(Kind::Number) &&
        is_integer_text(a.json()) != is_integer_text(b.json())) {
      modified(a, b, std::nullopt);
    } else if (is_tolerated(a, b)) {
      ++out_.ignored;
    } else {
      modified(a, b, classify_noise(a, b, trail_.name()));
    }
  }

  bool is_tolerated(Value a, Value b) const {
    const auto rule = std::ranges::find_if(
        rules_.tolerances, [&](const auto& each) { return trail_.is_within(each.path); });
    if (rule == rules_.tolerances.end() ||
        (is_integer_text(a.json()) && is_integer_text(b.json()))) {
      return false;
    }
    const auto first = Decimal::parse(a.json());
    const auto second = Decimal::parse(b.json());
    return first && second && within_tolerance(*first, *second, rule->amount);
  }

  Result<void> compare_objects(Value a, Value b) {
    const Children from = children_of(a, a_, false);
    const Children to = children_of(b, b_, false);
    const Pairing pairing = pair_members(from.values, to.values);
    for (const std::size_t j : displaced_metadata(from.values, to.values, pairing)) {
      trail_.push({true, from.at(pairing[j]), to.at(j)});
      report({.summary = fmt::format("was member {} of its object, now member {}", pairing[j] + 1,
                                     j + 1)});
      trail_.pop();
    }
    return compare_children(true, from, to, pairing);
  }

  Result<void> compare_lists(Value a, Value b) {
    Children from = children_of(a, a_, true);
    Children to = children_of(b, b_, true);
    SAVE_TRY(objects_a, opened(from.values));
    SAVE_TRY(objects_b, opened(to.values));
    const DiffRules::Key* declared = declared_key();
    const bool inferred = declared == nullptr;
    std::optional<KeyedPairing> keyed =
        inferred ? infer_key(objects_a, objects_b)
                 : by_declared_key(objects_a, objects_b, declared->member);
    if (!keyed) {
      return compare_children(false, from, to, align(from.values, to.values, fingerprints_));
    }
    const std::size_t changes_before = out_.changes.size();
    const bool holds_sections = is_listed(b_, b_.unordered, b);
    if (!holds_sections && is_reordered(keyed->pairing)) {
      // A number that merely happens to be unique, or all that an item holds, may be what changed.
      const bool guessed =
          inferred && !is_id_like(keyed->member) &&
          (keyed->keys_b.front().is(Kind::Number) || objects_b.front().size() == 1);
      report({.noise = guessed ? std::nullopt : std::optional(Noise::Reorder),
              .summary = "items in another order"});
    }
    from.keys = std::move(keyed->keys_a);
    to.keys = std::move(keyed->keys_b);
    SAVE_CHECK(compare_children(false, from, to, keyed->pairing));
    if (!holds_sections && out_.changes.size() > changes_before &&
        noted_.emplace(trail_.general_path(), keyed->member).second) {
      out_.matches.push_back({trail_.general_path(), keyed->member, inferred});
    }
    return {};
  }

  const DiffRules::Key* declared_key() const {
    const auto found = std::ranges::find_if(
        rules_.keys, [&](const DiffRules::Key& key) { return trail_.is_at(key.list); });
    return found == rules_.keys.end() ? nullptr : &*found;
  }

  // An item may be a string that holds its object.
  Result<std::vector<Value>> opened(std::vector<Value> items) {
    for (Value& item : items) {
      SAVE_TRY(inside, nested_.open(item));
      item = inside;
    }
    return items;
  }

  std::optional<KeyedPairing> by_declared_key(std::span<const Value> a, std::span<const Value> b,
                                              const std::string& member) {
    Result<KeyedPairing> keyed = pair_by_key(a, b, member);
    if (keyed) {
      return std::move(*keyed);
    }
    if (warned_.insert(trail_.general_path()).second) {
      out_.findings.push_back(
          {"unusable-key",
           Severity::Warning,
           {},
           trail_.path(),
           fmt::format("{} is no key here, since {}; the items were aligned in order", member,
                       keyed.error().message)});
    }
    return std::nullopt;
  }

  // Removals first, then the rest in the second side's order.
  Result<void> compare_children(bool members, const Children& from, const Children& to,
                                const Pairing& pairing) {
    std::vector<bool> kept(from.values.size());
    for (const std::size_t i : pairing) {
      if (i != kUnpaired) {
        kept[i] = true;
      }
    }
    for (std::size_t i = 0; i < kept.size(); ++i) {
      if (!kept[i]) {
        one_sided({members, from.at(i), {}});
      }
    }
    for (std::size_t j = 0; j < pairing.size(); ++j) {
      if (pairing[j] == kUnpaired) {
        one_sided({members, {}, to.at(j)});
        continue;
      }
      trail_.push({members, from.at(pairing[j]), to.at(j)});
      SAVE_CHECK(compare(from.values[pairing[j]], to.values[j]));
      trail_.pop();
    }
    return {};
  }

  void one_sided(const Stride& stride) {
    const Foothold& side = stride.either();
    Change change{.operation = stride.b.value ? Operation::Added : Operation::Removed,
                  .summary = summarize(side.value, side.key, (stride.b.value ? b_ : a_).label,
                                       stride.is_member ? side.value.name() : trail_.name())};
    (stride.b.value ? change.new_value : change.old_value) = side.value.json();
    trail_.push(stride);
    report(std::move(change));
    trail_.pop();
  }

  void modified(Value a, Value b, std::optional<Noise> noise) {
    const auto label = [&](const DiffSide& side, Value value) {
      return side.label && trail_.at_member() && value.node().name_end != 0
                 ? side.label(trail_.name(1), value)
                 : "";
    };
    report({.old_value = std::string(a.json()),
            .new_value = std::string(b.json()),
            .noise = noise,
            .old_label = label(a_, a),
            .new_label = label(b_, b)});
  }

  void report(Change change) {
    if ((ignore_noise_ && change.noise) ||
        std::ranges::any_of(rules_.ignore, [&](const Path& p) { return trail_.is_within(p); })) {
      ++out_.ignored;
      return;
    }
    change.path = trail_.path();
    out_.changes.push_back(std::move(change));
  }

  const DiffSide& a_;
  const DiffSide& b_;
  const DiffRules& rules_;
  bool ignore_noise_;
  NestedJson nested_;
  Fingerprints fingerprints_{nested_};
  Trail trail_;
  std::set<std::pair<std::string, std::string>> noted_;
  std::set<std::string> warned_;
  TreeDifference out_;
};

}  // namespace

Result<TreeDifference> diff_trees(const DiffSide& a, const DiffSide& b, const DiffRules& rules,
                                  bool ignore_noise) {
  return TreeDiff(a, b, rules, ignore_noise).run();
}

}  // namespace save
