// Two trees are walked together. Two things are compared only after the walk: list items that may
// have moved elsewhere, and then references, which are the same if they point to objects that were
// paired.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "tree/compare/change_collector.hpp"
#include "tree/compare/dictionaries.hpp"
#include "tree/compare/item_matcher.hpp"
#include "tree/compare/moves.hpp"
#include "tree/compare/parallel_lists.hpp"
#include "tree/compare/reference_matcher.hpp"
#include "tree/compare/tree_diff.hpp"

namespace save {

class TreeWalk {
 public:
  TreeWalk(const DiffSide& a, const DiffSide& b, const DiffRules& rules, bool ignore_noise)
      : a_(a), b_(b), rules_(rules), collector_(rules, ignore_noise, names_, nested_) {}

  Result<TreeDifference> run();

 private:
  // A dictionary of parallel lists, while the object that holds it is compared.
  struct DictionaryUse {
    const ParallelDictionary* dictionary = nullptr;
    // For each key that only one side has, the index of its change, and the index of the change to
    // its value.
    std::map<const Value*, std::size_t> key_changes{};
    std::map<const Value*, std::size_t> value_changes{};
    bool is_order_reported = false;
  };
  struct ColumnUse {
    DictionaryUse* use;
    bool is_keys;
    bool is_list;  // Otherwise it wraps the list.
  };

  // Values, objects and references: tree_diff.cpp.
  static bool is_listed(const DiffSide& side, const std::unordered_set<NodeId>& nodes, Value value);
  static Children children_of(Value container, const DiffSide& side, bool as_list);
  Result<void> compare_trees(Value a, Value b, bool are_excerpts = false);
  bool is_linked(Value a, Value b) const;
  bool are_plainly_equal(Value a, Value b) const;
  void compare_directions(Value a, Value b);
  Result<void> compare(Value a, Value b);
  void compare_types(Value a, Value b);
  Result<void> compare_strings(Value a, Value b);
  void compare_scalars(Value a, Value b);
  bool is_tolerated(Value a, Value b) const;
  Result<void> compare_objects(Value a, Value b);
  void compare_element_order(const Children& from, const Children& to, const Pairing& pairing);
  Result<void> compare_tables(Value a, Value b);
  Result<void> follow(const ReferenceMatcher::Pending& use);
  Result<void> settle_references();
  void modified(Value a, Value b, std::optional<Noise> noise);
  void replaced(Value a, Value b);
  std::optional<std::size_t> report(Change&& change, Value a = {}, Value b = {});

  // Lists, and the children that only one side has: list_diff.cpp. Either list may be absent.
  Result<void> compare_lists(Value a, Value b);
  // These three are out of line, so that their locals take no stack at each level of a deep save.
  [[gnu::noinline]] void report_displaced(const Children& from, const Children& to,
                                          const Pairing& pairing);
  [[gnu::noinline]] void enter(const Children& from, std::size_t i, const Children& to,
                               std::size_t j);
  [[gnu::noinline]] Result<void> one_sided_child(const Children& side, std::size_t index,
                                                 bool is_added, std::size_t list);
  void reordered(bool is_doubtful, bool has_partner);
  [[gnu::noinline]] Result<void> compare_numbers(Value a, Value b);
  Result<void> compare_children(const Children& from, const Children& to, const Pairing& pairing);
  std::optional<std::size_t> report_one_side(const PathStep& step, bool is_added);
  Result<void> one_sided(const PathStep& a, const PathStep& b, std::size_t list);
  void remember(const PathStep& side, std::optional<std::size_t> index,
                std::vector<UnpairedItem>& unpaired, std::size_t list);
  Result<void> settle_moves(std::size_t first_removed, std::size_t first_added);
  Result<void> join(const UnpairedItem& from, const UnpairedItem& to, bool is_move);

  // Dictionaries of parallel lists: dictionary_diff.cpp.
  const ColumnUse* column_at(Value value) const;
  bool has_list_rule(const ParallelDictionary::Both& column);
  Result<void> compare_with_dictionaries(const Children& from, const Children& to,
                                         const Pairing& pairing,
                                         std::span<const ParallelDictionary> dictionaries);
  void fold_keys(const DictionaryUse& use);
  Result<void> compare_column(ColumnUse column, Value a, Value b);

  // Runs `work` as if the walk were somewhere else.
  template <class Work>
  Result<void> elsewhere(DiffPosition place, std::size_t position, const Work& work) {
    std::swap(place_, place);
    const std::optional<std::size_t> before = collector_.position_override();
    collector_.override_position(position);
    Result<void> done = work();
    collector_.override_position(before);
    place_ = std::move(place);
    return done;
  }

  const DiffSide& a_;
  const DiffSide& b_;
  const DiffRules& rules_;
  NestedJson nested_;
  Identities identities_{nested_};
  ItemNames names_{identities_};
  ChangeCollector collector_;
  Fingerprints fingerprints_{nested_, {.follows_references = true}};
  ForwardReferences forward_;
  ParallelLists parallel_{nested_};
  DiffPosition place_;
  ItemMatcher items_{rules_, place_, collector_, identities_, fingerprints_};
  std::map<std::pair<const Tree*, NodeId>, ColumnUse> columns_;
  std::deque<std::vector<ParallelDictionary>> dictionaries_;  // Steps point to their keys.
  std::size_t containers_ = 0;
  std::vector<UnpairedItem> removed_;
  std::vector<UnpairedItem> added_;
  ReferenceMatcher* matcher_ = nullptr;
};

}  // namespace save
