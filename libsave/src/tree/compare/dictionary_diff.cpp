// The part of the walk that compares a list of keys and its lists of values as one dictionary.
#include <algorithm>

#include "tree/compare/tree_walk.hpp"

namespace save {

const TreeWalk::ColumnUse* TreeWalk::column_at(Value value) const {
  const auto found = columns_.empty() ? columns_.end() : columns_.find({&value.tree(), value.id()});
  return found == columns_.end() ? nullptr : &found->second;
}

// If the user has a rule for one of the dictionary's lists, they are compared as ordinary lists.
bool TreeWalk::has_list_rule(const ParallelDictionary::Both& column) {
  const Column& side = column.b.list ? column.b : column.a;
  const PathStep member{.value = side.member, .is_member = true};
  const PathStep list{.value = side.list, .is_member = true};
  const bool is_wrapped = side.list && side.list != side.member;
  place_.push(member, member);
  if (is_wrapped) {
    place_.push(list, list);
  }
  const bool has_rule = items_.is_unordered() || items_.declared_key() != nullptr;
  if (is_wrapped) {
    place_.pop();
  }
  place_.pop();
  return has_rule;
}

// The walk goes on as usual, and finds in `columns_` how to pair the items of these lists.
Result<void> TreeWalk::compare_with_dictionaries(const Children& from, const Children& to,
                                                 const Pairing& pairing,
                                                 std::span<const ParallelDictionary> dictionaries) {
  std::vector<std::pair<const Tree*, NodeId>> entered;
  std::vector<DictionaryUse> uses(dictionaries.size());
  const auto enter = [&](DictionaryUse& use, const ParallelDictionary::Both& column) {
    for (const Column* side : {&column.a, &column.b}) {
      for (const Value value : {side->member, side->list}) {
        if (value) {
          entered.emplace_back(&value.tree(), value.id());
          columns_[entered.back()] = {&use, &column == &use.dictionary->keys, value == side->list};
        }
      }
    }
  };
  for (std::size_t k = 0; k < uses.size(); ++k) {
    const ParallelDictionary& dictionary = dictionaries[k];
    const auto has_rule = [&](const auto& column) { return has_list_rule(column); };
    if (has_rule(dictionary.keys) || std::ranges::any_of(dictionary.values, has_rule)) {
      continue;
    }
    uses[k].dictionary = &dictionary;
    enter(uses[k], dictionary.keys);
    for (const ParallelDictionary::Both& column : dictionary.values) {
      enter(uses[k], column);
    }
  }
  Result<void> done = compare_children(from, to, pairing);
  for (const auto& node : entered) {
    columns_.erase(node);
  }
  for (const DictionaryUse& use : uses) {
    fold_keys(use);
  }
  return done;
}

// An added or removed entry is reported as one change to its value, labelled with the key. The
// change to the key is kept unless that label shows the whole key.
void TreeWalk::fold_keys(const DictionaryUse& use) {
  for (const auto& [key, index] : use.key_changes) {
    const auto value = use.value_changes.find(key);
    if (value != use.value_changes.end() && !key->is_container() &&
        collector_.label_of(value->second) == key->text() &&
        (collector_.is_outside(index) || !collector_.is_outside(value->second))) {
      collector_.withdraw(index);
    }
  }
}

Result<void> TreeWalk::compare_column(ColumnUse column, Value a, Value b) {
  DictionaryUse& use = *column.use;
  const ParallelDictionary& dictionary = *use.dictionary;
  const auto entries = [&](Value list, const Column& keys) {
    std::vector<PathStep> steps = list ? steps_into(list, true) : std::vector<PathStep>();
    for (std::size_t i = 0; i < steps.size(); ++i) {
      steps[i].entry_key = &keys.items[i];
      steps[i].object = nested_.open_or_keep(steps[i].value);
      steps[i].nested = &nested_;
      steps[i].is_slot = !column.is_keys;
    }
    return steps;
  };
  const std::vector<PathStep> from = entries(a, dictionary.keys.a);
  const std::vector<PathStep> to = entries(b, dictionary.keys.b);
  const std::size_t changes_before = collector_.size();
  // The order is reported with the keys, unless a rule leaves those out.
  if (is_reordered(dictionary.pairing) && !use.is_order_reported &&
      !collector_.is_ignored(place_)) {
    use.is_order_reported = true;
    reordered(false, dictionary.has_unrelated_list);
  }
  const auto one_side = [&](const PathStep& was, const PathStep& is) {
    const PathStep& step = is.value ? is : was;
    place_.push(was, is);
    if (const auto index = report_one_side(step, static_cast<bool>(is.value))) {
      (column.is_keys ? use.key_changes : use.value_changes).emplace(step.entry_key, *index);
    }
    place_.pop();
  };
  const std::vector<bool> kept = paired_in_first(dictionary.pairing, from.size());
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (!kept[i]) {
      one_side(from[i], {});
    }
  }
  for (std::size_t j = 0; j < to.size(); ++j) {
    if (const std::size_t i = dictionary.pairing[j]; i == kUnpaired) {
      one_side({}, to[j]);
    } else {
      place_.push(from[i], to[j]);
      SAVE_CHECK(compare(from[i].value, to[j].value));
      place_.pop();
    }
  }
  if (!column.is_keys && collector_.lists_any_since(changes_before)) {
    collector_.note_key(place_, std::string(dictionary.keys.b.member.name()), true);
  }
  return {};
}

}  // namespace save
