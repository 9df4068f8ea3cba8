#include "tree/compare/tree_diff.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/decimal.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "tree/compare/members.hpp"
#include "tree/compare/noise.hpp"
#include "tree/compare/summary.hpp"
#include "tree/compare/tree_walk.hpp"
#include "tree/compare/unordered.hpp"

namespace save {
namespace {

// Some members hold one thing at a time, as the items of a list do: the value of a dictionary's
// entry, a member whose name is a number or a place, and the only element in another.
void mark_slots(Value object, Children& members, bool is_top) {
  const Value key = members.size() > 4 ? Value() : entry_key(object);
  members.is_slot.reserve(members.size());
  for (const Value member : members.values) {
    const std::string_view name = member.name();
    const bool is_place = !name.empty() && (is_digit(name.front()) || name.front() == '(');
    members.is_slot.push_back((key && member != key) || (is_place && !looks_generated(name)) ||
                              (!is_top && members.size() == 1 && member.is_lone_element()));
  }
}

// Whether two elements are dictionary entries with different keys.
bool are_other_entries(Value a, Value b) {
  const Value was = entry_key(a);
  const Value is = was ? entry_key(b) : Value();
  return is && !equivalent(was, is);
}

}  // namespace

bool TreeWalk::is_listed(const DiffSide& side, const std::unordered_set<NodeId>& nodes,
                         Value value) {
  return !nodes.empty() && &value.tree() == &side.root.tree() && nodes.contains(value.id());
}

Children TreeWalk::children_of(Value container, const DiffSide& side, bool as_list) {
  Children children = container ? Children(container, as_list) : Children();
  if (!side.hidden.empty()) {
    children.leave_out([&](Value child) { return is_listed(side, side.hidden, child); });
  }
  return children;
}

Result<TreeDifference> TreeWalk::run() {
  SAVE_CHECK(compare_trees(a_.root, b_.root, a_.is_excerpt || b_.is_excerpt));
  SAVE_CHECK(settle_moves(0, 0));
  return collector_.finish();
}

Result<void> TreeWalk::compare_trees(Value a, Value b, bool are_excerpts) {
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

bool TreeWalk::is_linked(Value a, Value b) const {
  return matcher_ != nullptr && matcher_->covers(a, b);
}

// Equal text is not enough where references in it may resolve differently.
bool TreeWalk::are_plainly_equal(Value a, Value b) const {
  return are_spelled_alike(a, b) &&
         !(is_linked(a, b) && (a.is_container() || a.is(Kind::String))) &&
         !forward_.any_within(a) && !forward_.any_within(b) && column_at(b) == nullptr;
}

void TreeWalk::compare_directions(Value a, Value b) {
  if (forward_.contains(a) != forward_.contains(b)) {
    report({.summary = forward_.contains(b) ? "is a reference that now comes before its $id"
                                            : "was a reference that came before its $id"});
  }
}

Result<void> TreeWalk::compare(Value a, Value b) {
  if (are_plainly_equal(a, b)) {
    return {};
  }
  // A lone element is both a list and its one item.
  const ColumnUse* column = place_.at_member() ? column_at(b) : nullptr;
  if (column == nullptr && items_.is_replaced(a, b)) {
    replaced(a, b);
    return {};
  }
  compare_directions(a, b);
  if (const auto verdict = is_linked(a, b) ? matcher_->meet(a, b, place_, collector_.position())
                                           : ReferenceMatcher::Verdict::Compare;
      verdict != ReferenceMatcher::Verdict::Compare) {
    if (verdict == ReferenceMatcher::Verdict::OtherObject) {
      report({.summary = "is now a different object"});
    }
    return {};
  }
  compare_types(a, b);
  if (column != nullptr && column->is_list) {
    return compare_column(*column, a, b);
  }
  if (place_.at_member() && a.is_list() && b.is_list() &&
      (a.is(Kind::Array) || b.is(Kind::Array) || items_.declared_key() != nullptr ||
       are_other_entries(a, b))) {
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
void TreeWalk::compare_types(Value a, Value b) {
  const std::span<const std::string_view> names = a.rules().type_names;
  if (names.empty() || &a.rules() != &b.rules()) {
    return;
  }
  const auto compare_one = [&](std::string_view subject, std::uint8_t was, std::uint8_t is) {
    if (names[was] != names[is]) {
      const auto name = [&](std::uint8_t type) {
        return type == 0 ? "no stated type" : names[type];
      };
      report({.summary = fmt::format("{} stored as {}, now as {}", subject, name(was), name(is))});
    }
  };
  if (a.is_member() && b.is_member()) {
    compare_one("its name was", a.node().name_type, b.node().name_type);
  }
  if (!a.is_container() && a.json() == b.json()) {
    compare_one(shortened(a.json(), 60) + " was", a.node().type, b.node().type);
  }
}

Result<void> TreeWalk::compare_strings(Value a, Value b) {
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

void TreeWalk::compare_scalars(Value a, Value b) {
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

bool TreeWalk::is_tolerated(Value a, Value b) const {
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

Result<void> TreeWalk::compare_objects(Value a, Value b) {
  Children from = children_of(a, a_, false);
  Children to = children_of(b, b_, false);
  mark_slots(a, from, place_.steps().empty());
  mark_slots(b, to, place_.steps().empty());
  const Pairing pairing = pair_members(from.values, to.values);
  compare_element_order(from, to, pairing);
  report_displaced(from, to, pairing);
  std::vector<ParallelDictionary> found =
      parallel_dictionaries(from.values, to.values, pairing, fingerprints_);
  if (found.empty()) {
    return compare_children(from, to, pairing);
  }
  return compare_with_dictionaries(from, to, pairing, dictionaries_.emplace_back(std::move(found)));
}

void TreeWalk::report_displaced(const Children& from, const Children& to, const Pairing& pairing) {
  for (const std::size_t j : displaced_metadata(from.values, to.values, pairing)) {
    enter(from, pairing[j], to, j);
    report({.summary =
                fmt::format("was member {} of its object, now member {}", pairing[j] + 1, j + 1)});
    place_.pop();
  }
}

void TreeWalk::compare_element_order(const Children& from, const Children& to,
                                     const Pairing& pairing) {
  if (!swapped_elements(from.values, to.values, pairing)) {
    return;
  }
  Pairing ordered = pairing;
  for (std::size_t j = 0; j < pairing.size(); ++j) {
    if (pairing[j] != kUnpaired) {
      enter(from, pairing[j], to, j);
      ordered[j] = items_.is_unordered() ? kUnpaired : pairing[j];
      place_.pop();
    }
  }
  if (const auto swapped = swapped_elements(from.values, to.values, ordered)) {
    report({.summary =
                fmt::format("elements in another order: <{}> is now before <{}>",
                            to.values[swapped->first].name(), to.values[swapped->second].name())});
  } else {
    collector_.count_ignored();
  }
}

// Compares what is left of a serializer's tables of objects once every reference has been followed.
Result<void> TreeWalk::compare_tables(Value a, Value b) {
  Children from = children_of(a, a_, true);
  Children to = children_of(b, b_, true);
  for (Children* entries : {&from, &to}) {
    entries->leave_out([&](Value entry) { return matcher_->has_partner(entry); });
  }
  Pairing pairing(to.values.size(), kUnpaired);
  pair_equals(from.values, to.values, fingerprints_, pairing);
  return compare_children(from, to, pairing);
}

Result<void> TreeWalk::follow(const ReferenceMatcher::Pending& use) {
  if (matcher_->point_alike(use)) {
    return {};
  }
  if (const auto targets = matcher_->new_partners(use, fingerprints_)) {
    return elsewhere(targets->place, use.position, [&] { return compare(targets->a, targets->b); });
  }
  return elsewhere(use.place, use.position, [&] {
    report(matcher_->redirection(use));
    return Result<void>();
  });
}

Result<void> TreeWalk::settle_references() {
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

void TreeWalk::modified(Value a, Value b, std::optional<Noise> noise) {
  const auto label = [&](const DiffSide& side, Value value) {
    return side.label && place_.at_member() && value.is_member() ? side.label(place_.name(1), value)
                                                                 : "";
  };
  report({.old_value = a.copy_json(),
          .new_value = b.copy_json(),
          .noise = noise,
          .old_label = label(a_, a),
          .new_label = label(b_, b)},
         a, b);
}

void TreeWalk::replaced(Value a, Value b) {
  // Only an empty slot has an empty label.
  const auto label = [&](Value value) {
    std::string name = identities_.name_of(value);
    const bool needs_one = name.empty() && !identities_.is_empty(value);
    return needs_one ? summarize(nested_.open_or_keep(value), {}) : name;
  };
  report({.old_value = a.copy_json(),
          .new_value = b.copy_json(),
          .old_label = label(a),
          .new_label = label(b),
          .is_replacement = true},
         a, b);
}

std::optional<std::size_t> TreeWalk::report(Change&& change, Value a, Value b) {
  if (place_.at_member() && place_.steps().back().value.role() == Role::Order &&
      items_.is_unordered()) {
    collector_.count_ignored();
    return std::nullopt;
  }
  return collector_.add(place_, std::move(change), a, b);
}

Result<TreeDifference> diff_trees(const DiffSide& a, const DiffSide& b, const DiffRules& rules,
                                  bool ignore_noise) {
  return TreeWalk(a, b, rules, ignore_noise).run();
}

}  // namespace save
