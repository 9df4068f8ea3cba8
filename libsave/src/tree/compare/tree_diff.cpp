// Two trees are walked together. Two things are compared only after the walk: list items that may
// have moved elsewhere, and then references, which are the same if they point to objects that were
// paired.
#include "tree/compare/tree_diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/decimal.hpp"
#include "base/error.hpp"
#include "base/utf8.hpp"
#include "tree/compare/align.hpp"
#include "tree/compare/change_collector.hpp"
#include "tree/compare/keys.hpp"
#include "tree/compare/members.hpp"
#include "tree/compare/moves.hpp"
#include "tree/compare/noise.hpp"
#include "tree/compare/number_lists.hpp"
#include "tree/compare/parallel_lists.hpp"
#include "tree/compare/position.hpp"
#include "tree/compare/reference_matcher.hpp"
#include "tree/compare/summary.hpp"
#include "tree/compare/unordered.hpp"
#include "tree/compare/words.hpp"
#include "tree/json/nested_json.hpp"

namespace save {
namespace {

using Operation = SaveDiffOperation;

bool is_listed(const DiffSide& side, const std::unordered_set<NodeId>& nodes, Value value) {
  return !nodes.empty() && &value.tree() == &side.root.tree() && nodes.contains(value.id());
}

// The children of one container that take part.
struct Children {
  Children(Value container, const DiffSide& side, bool as_list)
      : steps(steps_into(container, as_list)) {
    std::erase_if(steps,
                  [&](const PathStep& step) { return is_listed(side, side.hidden, step.value); });
    values.resize(steps.size());
    std::ranges::transform(steps, values.begin(), &PathStep::value);
  }

  void name_by(std::span<const std::string> key, std::span<const Value> objects) {
    for (std::size_t i = 0; i < steps.size(); ++i) {
      steps[i].object = objects[i];
      steps[i].key = key;
    }
  }

  std::vector<PathStep> steps;
  std::vector<Value> values;
};

bool is_reordered(Pairing pairing) {
  std::erase(pairing, kUnpaired);
  return !std::ranges::is_sorted(pairing);
}

class TreeDiff {
 public:
  TreeDiff(const DiffSide& a, const DiffSide& b, const DiffRules& rules, bool ignore_noise)
      : a_(a), b_(b), rules_(rules), collector_(rules, ignore_noise) {}

  Result<TreeDifference> run() {
    SAVE_CHECK(compare_trees(a_.root, b_.root, a_.is_excerpt || b_.is_excerpt));
    SAVE_CHECK(settle_moves(0, 0));
    return collector_.finish();
  }

 private:
  Result<void> compare_trees(Value a, Value b, bool are_excerpts = false) {
    if (are_spelled_alike(a, b)) {
      return {};
    }
    forward_.add_those_of(a.tree());
    forward_.add_those_of(b.tree());
    const References* in_a = are_excerpts ? nullptr : fingerprints_.references_in(a.tree());
    const References* in_b = in_a == nullptr ? nullptr : fingerprints_.references_in(b.tree());
    std::optional<ReferenceMatcher> links;
    if (in_b != nullptr && !(in_a->is_doubtful() && in_b->is_doubtful())) {
      links.emplace(*in_a, *in_b, place_);
    }
    ReferenceMatcher* const outer = std::exchange(matcher_, links ? &*links : nullptr);
    const std::size_t removed = removed_.size();
    const std::size_t added = added_.size();
    SAVE_CHECK(compare(a, b));
    if (links) {
      SAVE_CHECK(settle_moves(removed, added));
      SAVE_CHECK(settle_references());
      removed_.resize(removed);
      added_.resize(added);
      collector_.count_renumbered(links->renumbered());
    }
    matcher_ = outer;
    return {};
  }

  bool is_linked(Value a, Value b) const { return matcher_ != nullptr && matcher_->covers(a, b); }

  // Equal text is not enough where references in it may resolve differently.
  bool are_plainly_equal(Value a, Value b) const {
    return are_spelled_alike(a, b) &&
           !(is_linked(a, b) && (a.is_container() || a.is(Kind::String))) &&
           !forward_.any_within(a) && !forward_.any_within(b);
  }

  void compare_directions(Value a, Value b) {
    if (forward_.contains(a) != forward_.contains(b)) {
      report({.summary = forward_.contains(b) ? "is a reference that now comes before its $id"
                                              : "was a reference that came before its $id"});
    }
  }

  Result<void> compare(Value a, Value b) {
    if (are_plainly_equal(a, b)) {
      return {};
    }
    compare_directions(a, b);
    if (const auto verdict = is_linked(a, b) ? matcher_->meet(a, b, place_, collector_.position())
                                             : ReferenceMatcher::Verdict::Compare;
        verdict != ReferenceMatcher::Verdict::Compare) {
      if (verdict == ReferenceMatcher::Verdict::OtherObject) {
        report({.summary = "is another object than before"});
      }
      return {};
    }
    compare_types(a, b);
    if (place_.at_member() && a.is_list() && b.is_list() &&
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

  // A value that changed may need another type, so only an equal one has its type reported.
  void compare_types(Value a, Value b) {
    const std::span<const std::string_view> names = a.rules().type_names;
    if (names.empty() || &a.rules() != &b.rules()) {
      return;
    }
    const auto compare_one = [&](std::string_view subject, std::uint8_t was, std::uint8_t is) {
      if (names[was] != names[is]) {
        report(
            {.summary = fmt::format("{} stored as {}, now as {}", subject, names[was], names[is])});
      }
    };
    if (a.is_member() && b.is_member()) {
      compare_one("its name was", a.node().name_type, b.node().name_type);
    }
    if (!a.is_container() && a.json() == b.json()) {
      compare_one(shortened(a.json(), 60) + " was", a.node().type, b.node().type);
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
        return compare_trees(inside_a, inside_b);
      }
    }
    compare_scalars(a, b);
    return {};
  }

  void compare_scalars(Value a, Value b) {
    if (!a.is(Kind::String) && a.json() == b.json()) {
      return;
    }
    if (a.rules().has_integer_type && b.rules().has_integer_type && a.is(Kind::Number) &&
        is_integer_text(a.json()) != is_integer_text(b.json())) {
      modified(a, b, std::nullopt);
    } else if (is_tolerated(a, b)) {
      collector_.count_ignored();
    } else {
      modified(a, b, classify_noise(a, b, place_.name()));
    }
  }

  bool is_tolerated(Value a, Value b) const {
    const auto rule = std::ranges::find_if(
        rules_.tolerances, [&](const auto& each) { return place_.is_within(each.path); });
    if (rule == rules_.tolerances.end() || !a.is(Kind::Number) ||
        (is_integer_text(a.json()) && is_integer_text(b.json()))) {
      return false;
    }
    const auto first = Decimal::parse(a.json());
    const auto second = Decimal::parse(b.json());
    return first && second && within_tolerance(*first, *second, rule->amount);
  }

  Result<void> compare_objects(Value a, Value b) {
    const Children from(a, a_, false);
    const Children to(b, b_, false);
    const Pairing pairing = pair_members(from.values, to.values);
    compare_element_order(from, to, pairing);
    for (const std::size_t j : displaced_metadata(from.values, to.values, pairing)) {
      place_.push(from.steps[pairing[j]], to.steps[j]);
      report({.summary = fmt::format("was member {} of its object, now member {}", pairing[j] + 1,
                                     j + 1)});
      place_.pop();
    }
    return compare_children(from, to, pairing);
  }

  void compare_element_order(const Children& from, const Children& to, const Pairing& pairing) {
    if (!swapped_elements(from.values, to.values, pairing)) {
      return;
    }
    Pairing ordered = pairing;
    for (std::size_t j = 0; j < pairing.size(); ++j) {
      if (pairing[j] != kUnpaired) {
        place_.push(from.steps[pairing[j]], to.steps[j]);
        ordered[j] = is_unordered() ? kUnpaired : pairing[j];
        place_.pop();
      }
    }
    if (const auto swapped = swapped_elements(from.values, to.values, ordered)) {
      report({.summary = fmt::format("elements in another order: <{}> is now before <{}>",
                                     to.values[swapped->first].name(),
                                     to.values[swapped->second].name())});
    } else {
      collector_.count_ignored();
    }
  }

  bool is_unordered() const {
    return std::ranges::any_of(rules_.unordered,
                               [&](const Path& path) { return place_.is_at(path); });
  }

  Result<void> compare_lists(Value a, Value b) {
    if (a.has(Node::kUnread) && b.has(Node::kUnread) && !is_unordered() &&
        declared_key() == nullptr) {
      return compare_numbers(a, b);
    }
    Children from(a, a_, true);
    Children to(b, b_, true);
    SAVE_TRY(objects_a, opened(from.values));
    SAVE_TRY(objects_b, opened(to.values));
    const bool unordered = is_unordered();
    const DiffRules::Key* declared = declared_key();
    const std::optional<KeyedPairing> keyed = find_key(objects_a, objects_b, declared);
    if (!keyed) {
      return compare_children(from, to,
                              unordered ? pair_unordered(from.values, to.values)
                                        : align(from.values, to.values, fingerprints_));
    }
    const std::size_t changes_before = collector_.size();
    const bool holds_sections = is_listed(b_, b_.unordered, b);
    if (!holds_sections && is_reordered(keyed->pairing)) {
      // An inferred key may itself be what changed, if it is a number that is unique by chance or
      // the only member of its item. The new order is then no noise.
      const bool guessed =
          declared == nullptr && !is_id_like(keyed->members[0]) &&
          (keyed->keys_b.front().is(Kind::Number) || objects_b.front().size() == 1);
      if (unordered) {
        collector_.count_ignored();
      } else {
        const bool parallel = parallel_.has_partner(b_.root, place_.steps());
        report({.noise = guessed || parallel ? std::nullopt : std::optional(Noise::Reorder),
                .summary = parallel ? "items in another order, beside a list of the same length"
                                    : "items in another order"});
      }
    }
    const std::vector<std::string>& key = *keys_.insert(keyed->members).first;
    from.name_by(key, objects_a);
    to.name_by(key, objects_b);
    SAVE_CHECK(compare_children(from, to, keyed->pairing));
    if (!holds_sections && collector_.size() > changes_before) {
      collector_.note_key(place_, fmt::format("{}", fmt::join(key, ",")), declared == nullptr);
    }
    return {};
  }

  [[gnu::noinline]] Result<void> compare_numbers(Value a, Value b) {
    SAVE_TRY(differing, differing_numbers(a, b));
    const auto children = [&](const DifferingNumbers::Side& side) {
      Children items(side.items.root(), a_, true);
      for (std::size_t i = 0; i < side.indexes.size(); ++i) {
        items.steps[i].number = side.indexes[i];
      }
      return items;
    };
    return compare_children(children(differing.a), children(differing.b), differing.pairing);
  }

  Pairing pair_unordered(std::span<const Value> a, std::span<const Value> b) {
    Pairing pairing(b.size(), kUnpaired);
    pair_equals(a, b, fingerprints_, pairing);
    pair_equals(a, b, orderless_, pairing);
    pair_alikes(a, b, orderless_, 0.5, pairing);
    if (is_reordered(pairing)) {
      collector_.count_ignored();
    }
    return pairing;
  }

  const DiffRules::Key* declared_key() const {
    const auto found = std::ranges::find_if(
        rules_.keys, [&](const DiffRules::Key& key) { return place_.is_at(key.list); });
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

  std::optional<KeyedPairing> find_key(std::span<const Value> a, std::span<const Value> b,
                                       const DiffRules::Key* declared) {
    if (declared == nullptr) {
      // The key of a list never shows a change, so the member that the user asked about must not
      // become the key.
      std::vector<std::string_view> never =
          matcher_ == nullptr ? std::vector<std::string_view>() : matcher_->numbered_members();
      if (!rules_.only.empty() && !rules_.only.back().name.empty() &&
          !is_id_like(rules_.only.back().name)) {
        never.emplace_back(rules_.only.back().name);
      }
      return infer_key(a, b, never);
    }
    Result<KeyedPairing> keyed = pair_by_key(a, b, declared->members);
    if (keyed) {
      return std::move(*keyed);
    }
    collector_.warn_of_key(place_, fmt::format("{}", fmt::join(declared->members, ",")),
                           keyed.error());
    return std::nullopt;
  }

  // Removals first, then the rest in the second side's order.
  Result<void> compare_children(const Children& from, const Children& to, const Pairing& pairing) {
    const std::size_t list = ++containers_;
    const std::vector<bool> kept = paired_in_first(pairing, from.values.size());
    for (std::size_t i = 0; i < kept.size(); ++i) {
      if (!kept[i]) {
        one_sided(from.steps[i], {}, list);
      }
    }
    for (std::size_t j = 0; j < pairing.size(); ++j) {
      if (pairing[j] == kUnpaired) {
        one_sided({}, to.steps[j], list);
      } else if (!are_plainly_equal(from.values[pairing[j]], to.values[j])) {
        place_.push(from.steps[pairing[j]], to.steps[j]);
        SAVE_CHECK(compare(from.values[pairing[j]], to.values[j]));
        place_.pop();
      }
    }
    return {};
  }

  void one_sided(const PathStep& a, const PathStep& b, std::size_t list) {
    const PathStep& side = b.value ? b : a;
    const Value key = side.key.size() == 1 ? side.object.member(side.key[0]) : Value();
    Change change{.operation = b.value ? Operation::Added : Operation::Removed,
                  .summary = summarize(side.value, key, (b.value ? b_ : a_).label,
                                       side.is_member ? side.value.name() : place_.name())};
    (b.value ? change.new_value : change.old_value) = side.value.copy_json();
    place_.push(a, b);
    const std::optional<std::size_t> index = report(std::move(change));
    // A number or an empty value is never reported as moved, since an equal one elsewhere is a
    // coincidence.
    const bool has_identity = side.value.is_container()
                                  ? !side.value.empty()
                                  : side.value.is(Kind::String) && !side.value.body().empty();
    if (index && !side.is_member && has_identity) {
      (b.value ? added_ : removed_).push_back({place_.steps(), list, *index});
    }
    place_.pop();
  }

  // Runs `work` as if the walk were somewhere else.
  template <class Work>
  Result<void> elsewhere(DiffPosition place, std::size_t position, const Work& work) {
    std::swap(place_, place);
    const std::optional<std::size_t> before = collector_.filed_under();
    collector_.file_under(position);
    Result<void> done = work();
    collector_.file_under(before);
    place_ = std::move(place);
    return done;
  }

  static std::vector<UnpairedItem> take_from(std::vector<UnpairedItem>& unpaired,
                                             std::size_t first) {
    std::vector<UnpairedItem> taken(
        std::make_move_iterator(unpaired.begin() + static_cast<std::ptrdiff_t>(first)),
        std::make_move_iterator(unpaired.end()));
    unpaired.resize(first);
    return taken;
  }

  Result<void> settle_moves(std::size_t first_removed, std::size_t first_added) {
    const std::vector<UnpairedItem> removed = take_from(removed_, first_removed);
    const std::vector<UnpairedItem> added = take_from(added_, first_added);
    const Pairing pairing = find_moves(removed, added, fingerprints_);
    for (std::size_t j = 0; j < added.size(); ++j) {
      if (pairing[j] == kUnpaired) {
        continue;
      }
      const UnpairedItem& from = removed[pairing[j]];
      collector_.withdraw(from.change);
      collector_.withdraw(added[j].change);
      SAVE_CHECK(
          elsewhere({from.steps, added[j].steps}, collector_.position_of(added[j].change), [&] {
            const std::string old_path = path_of(from.steps);
            const bool is_text = !from.value().is_container();
            report({.summary = "moved from " + old_path +
                               (is_text ? ": " + shortened(from.value().copy_json(), 60) : ""),
                    .moved_from = old_path});
            return compare(from.value(), added[j].value());
          }));
    }
    return {};
  }

  // What is left of a serializer's tables of objects once every reference has been followed.
  Result<void> compare_tables(Value a, Value b) {
    Children from(a, a_, true);
    Children to(b, b_, true);
    for (Children* entries : {&from, &to}) {
      std::erase_if(entries->steps,
                    [&](const PathStep& step) { return matcher_->has_partner(step.value); });
      std::erase_if(entries->values, [&](Value entry) { return matcher_->has_partner(entry); });
    }
    Pairing pairing(to.values.size(), kUnpaired);
    pair_equals(from.values, to.values, fingerprints_, pairing);
    return compare_children(from, to, pairing);
  }

  Result<void> follow(const ReferenceMatcher::Pending& use) {
    if (matcher_->point_alike(use)) {
      return {};
    }
    if (const auto targets = matcher_->new_partners(use, fingerprints_)) {
      return elsewhere(targets->place, use.position,
                       [&] { return compare(targets->a, targets->b); });
    }
    return elsewhere(use.place, use.position, [&] {
      report(matcher_->redirection(use));
      return Result<void>();
    });
  }

  Result<void> settle_references() {
    for (;;) {
      if (const auto use = matcher_->take_reference()) {
        SAVE_CHECK(follow(*use));
      } else if (const auto tables = matcher_->take_tables()) {
        SAVE_CHECK(elsewhere(tables->place, tables->position,
                             [&] { return compare_tables(tables->a, tables->b); }));
      } else {
        return {};
      }
    }
  }

  void modified(Value a, Value b, std::optional<Noise> noise) {
    const auto label = [&](const DiffSide& side, Value value) {
      return side.label && place_.at_member() && value.is_member()
                 ? side.label(place_.name(1), value)
                 : "";
    };
    report({.old_value = a.copy_json(),
            .new_value = b.copy_json(),
            .noise = noise,
            .old_label = label(a_, a),
            .new_label = label(b_, b)});
  }

  std::optional<std::size_t> report(Change change) {
    if (place_.at_member() && place_.steps().back().value.role() == Role::Order && is_unordered()) {
      collector_.count_ignored();
      return std::nullopt;
    }
    return collector_.add(place_, std::move(change));
  }

  const DiffSide& a_;
  const DiffSide& b_;
  const DiffRules& rules_;
  ChangeCollector collector_;
  NestedJson nested_;
  Fingerprints fingerprints_{nested_, {.follows_references = true}};
  Fingerprints orderless_{nested_, {.follows_references = true, .ignores_order = true}};
  ForwardReferences forward_;
  ParallelLists parallel_{nested_};
  DiffPosition place_;
  std::set<std::vector<std::string>> keys_;  // The steps of a path point into it.
  std::size_t containers_ = 0;
  std::vector<UnpairedItem> removed_;
  std::vector<UnpairedItem> added_;
  ReferenceMatcher* matcher_ = nullptr;
};

}  // namespace

Result<TreeDifference> diff_trees(const DiffSide& a, const DiffSide& b, const DiffRules& rules,
                                  bool ignore_noise) {
  return TreeDiff(a, b, rules, ignore_noise).run();
}

}  // namespace save
