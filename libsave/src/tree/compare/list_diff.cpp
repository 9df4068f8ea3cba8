// The part of the walk that compares lists, and finds the items that moved or were replaced.
#include <algorithm>

#include "base/utf8.hpp"
#include "tree/compare/number_lists.hpp"
#include "tree/compare/summary.hpp"
#include "tree/compare/tree_walk.hpp"

namespace save {
namespace {

std::vector<UnpairedItem> take_from(std::vector<UnpairedItem>& unpaired, std::size_t first) {
  std::vector<UnpairedItem> taken(
      std::make_move_iterator(unpaired.begin() + static_cast<std::ptrdiff_t>(first)),
      std::make_move_iterator(unpaired.end()));
  unpaired.resize(first);
  return taken;
}

}  // namespace

Result<void> TreeWalk::compare_lists(Value a, Value b) {
  if (a && b && a.has(Node::kUnread) && b.has(Node::kUnread) && !items_.is_unordered() &&
      items_.declared_key() == nullptr) {
    return compare_numbers(a, b);
  }
  Children from = children_of(a, a_, true);
  // Borrowed items can be read from the lender's tree, unless references or hidden nodes make it
  // matter which tree an item is in.
  const bool may_use_lenders = b && b.has(Node::kBorrows) && forward_.empty() &&
                               b_.hidden.empty() &&
                               fingerprints_.references_in(b.tree()) == nullptr &&
                               fingerprints_.references_in(*b.tree().deferred->lender) == nullptr;
  Children to = may_use_lenders ? Children(b.items_or_lenders()) : children_of(b, b_, true);
  std::vector<std::string_view> never =
      matcher_ == nullptr ? std::vector<std::string_view>() : matcher_->numbered_members();
  if (!rules_.never_key.empty()) {
    never.emplace_back(rules_.never_key);
  }
  SAVE_TRY(match, items_.match(from, to, never));
  const std::size_t changes_before = collector_.size();
  const bool names_key = !match.key.empty() && !(b && is_listed(b_, b_.unordered, b));
  if (names_key && is_reordered(match.pairing)) {
    if (items_.is_unordered()) {
      collector_.count_ignored();
    } else {
      reordered(match.is_doubtful, parallel_.has_partner(b_.root, place_.steps()));
    }
  }
  SAVE_CHECK(compare_children(from, to, match.pairing));
  if (names_key && collector_.lists_any_since(changes_before)) {
    collector_.note_key(place_, match.key, match.is_inferred);
  }
  return {};
}

void TreeWalk::reordered(bool is_doubtful, bool has_partner) {
  report({.noise = is_doubtful || has_partner ? std::nullopt : std::optional(Noise::Reorder),
          .summary = has_partner ? "items in another order, beside a list of the same length"
                                 : "items in another order"});
}

Result<void> TreeWalk::compare_numbers(Value a, Value b) {
  SAVE_TRY(differing, differing_numbers(a, b));
  if (differing.gave_up) {
    collector_.warn_of_alignment(place_);
  }
  const auto children = [&](const DifferingNumbers::Side& side) {
    Children items = children_of(side.items.root(), a_, true);
    items.numbers.assign(side.indexes.begin(), side.indexes.end());
    return items;
  };
  return compare_children(children(differing.a), children(differing.b), differing.pairing);
}

// Removals first, then the rest in the second side's order.
Result<void> TreeWalk::compare_children(const Children& from, const Children& to,
                                        const Pairing& pairing) {
  const std::size_t list = ++containers_;
  const std::vector<bool> kept = paired_in_first(pairing, from.values.size());
  for (std::size_t i = 0; i < kept.size(); ++i) {
    if (!kept[i]) {
      SAVE_CHECK(one_sided_child(from, i, false, list));
    }
  }
  for (std::size_t j = 0; j < pairing.size(); ++j) {
    if (pairing[j] == kUnpaired) {
      SAVE_CHECK(one_sided_child(to, j, true, list));
    } else if (!are_plainly_equal(from.values[pairing[j]], to.values[j])) {
      enter(from, pairing[j], to, j);
      SAVE_CHECK(compare(from.values[pairing[j]], to.values[j]));
      place_.pop();
    }
  }
  return {};
}

void TreeWalk::enter(const Children& from, std::size_t i, const Children& to, std::size_t j) {
  place_.push(from.step(i), to.step(j));
}

Result<void> TreeWalk::one_sided_child(const Children& side, std::size_t index, bool is_added,
                                       std::size_t list) {
  return is_added ? one_sided({}, side.step(index), list) : one_sided(side.step(index), {}, list);
}

// Adds or removes the value at the current place, which `step` leads to.
std::optional<std::size_t> TreeWalk::report_one_side(const PathStep& step, bool is_added) {
  const Value key = step.key.size() == 1 ? step.object.member(step.key[0]) : Value();
  Change change{.operation = is_added ? SaveDiffOperation::Added : SaveDiffOperation::Removed,
                .summary = summarize(step.value, key, (is_added ? b_ : a_).label, place_.name())};
  (is_added ? change.new_value : change.old_value) = step.value.copy_json();
  (is_added ? change.new_label : change.old_label) = names_.of(step);
  return report(std::move(change), step.value);
}

Result<void> TreeWalk::one_sided(const PathStep& a, const PathStep& b, std::size_t list) {
  const PathStep& side = b.value ? b : a;
  place_.push(a, b);
  // XML cannot write an empty list, so a list appears with its first items and disappears with its
  // last.
  if (const ColumnUse* column = column_at(side.value); column != nullptr && column->is_list) {
    SAVE_CHECK(compare_column(*column, a.value, b.value));
  } else if (side.is_member && side.value.is_repetition()) {
    SAVE_CHECK(compare_lists(a.value, b.value));
  } else {
    remember(side, report_one_side(side, static_cast<bool>(b.value)), b.value ? added_ : removed_,
             list);
  }
  place_.pop();
  return {};
}

void TreeWalk::remember(const PathStep& side, std::optional<std::size_t> index,
                        std::vector<UnpairedItem>& unpaired, std::size_t list) {
  // A number or an empty value is never reported as moved, since an equal one elsewhere is a
  // coincidence.
  const bool has_identity = side.value.is_container()
                                ? !side.value.empty()
                                : side.value.is(Kind::String) && !side.value.body().empty();
  if (index && !side.is_member && has_identity) {
    unpaired.push_back({place_.steps(), list, *index});
  }
}

Result<void> TreeWalk::settle_moves(std::size_t first_removed, std::size_t first_added) {
  const std::vector<UnpairedItem> removed = take_from(removed_, first_removed);
  const std::vector<UnpairedItem> added = take_from(added_, first_added);
  const Pairing pairing = find_moves(removed, added, fingerprints_, identities_);
  const std::vector<bool> moved = paired_in_first(pairing, removed.size());
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> vacated;  // By list and index.
  const auto slot_of = [](const UnpairedItem& item) {
    return std::pair(item.list, item.steps.back().number.value_or(0));
  };
  const bool fills_slots = std::ranges::any_of(
      added, [](const UnpairedItem& item) { return item.steps.back().is_slot; });
  for (std::size_t i = 0; fills_slots && i < removed.size(); ++i) {
    if (!moved[i]) {
      vacated.emplace(slot_of(removed[i]), i);
    }
  }
  for (std::size_t j = 0; j < added.size(); ++j) {
    if (pairing[j] != kUnpaired) {
      SAVE_CHECK(join(removed[pairing[j]], added[j], true));
    } else if (const auto slot = vacated.find(slot_of(added[j]));
               slot != vacated.end() && added[j].steps.back().is_slot) {
      SAVE_CHECK(join(removed[slot->second], added[j], false));
    }
  }
  return {};
}

// Merges a removal and an addition into one change: the item moved, or was replaced in its slot.
Result<void> TreeWalk::join(const UnpairedItem& from, const UnpairedItem& to, bool is_move) {
  collector_.withdraw(from.change);
  collector_.withdraw(to.change);
  std::vector<PathStep> steps = to.steps;
  steps.back().is_slot = !is_move;
  steps.back().key = is_move ? steps.back().key : std::span<const std::string>();
  return elsewhere({from.steps, std::move(steps)}, collector_.position_of(to.change), [&] {
    const bool is_wanted = !collector_.is_outside(from.change) || !collector_.is_outside(to.change);
    if (!is_move) {
      const bool is_whole = items_.is_replaced(from.value(), to.value());
      if (is_whole) {
        replaced(from.value(), to.value());
      }
      return is_whole ? Result<void>() : compare(from.value(), to.value());
    }
    const std::string old_path = path_of(from.steps);
    const bool is_text = !from.value().is_container();
    const std::optional<std::size_t> index =
        report({.summary = "moved from " + old_path +
                           (is_text ? ": " + shortened(from.value().copy_json(), 60) : ""),
                .moved_from = old_path});
    if (index && is_wanted) {
      collector_.mark_inside(*index);
    }
    return compare(from.value(), to.value());
  });
}

}  // namespace save
