// The changes that a tree diff has found, except those that the user asked to leave out.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "tree/compare/names.hpp"
#include "tree/compare/position.hpp"
#include "tree/compare/rules.hpp"
#include "tree/compare/tree_diff.hpp"

namespace save {

/// Whether `path` finds anything in `value`.
bool holds_path(NestedJson& nested, Value value, PathView path);

class ChangeCollector {
 public:
  ChangeCollector(const DiffRules& rules, bool ignore_noise, ItemNames& names, NestedJson& nested)
      : rules_(rules), ignore_noise_(ignore_noise), names_(names), nested_(nested) {}

  /// Fills in the paths and the item's name. `a` and `b` are the values that the change shows
  /// whole. Returns the change's index, or none if it is left out.
  std::optional<std::size_t> add(const DiffPosition& place, Change&& change, Value a = {},
                                 Value b = {});
  void withdraw(std::size_t index) { entries_[index].is_withdrawn = true; }
  bool is_ignored(const DiffPosition& place) const;
  /// For an addition or a removal.
  const std::string& label_of(std::size_t index) const {
    const Change& change = out_.changes[index];
    return change.new_value ? change.new_label : change.old_label;
  }
  /// Whether the change lies outside DiffRules::only, so that it will be counted and not listed.
  bool is_outside(std::size_t index) const { return entries_[index].is_outside; }
  void mark_inside(std::size_t index) { entries_[index].is_outside = false; }
  void count_ignored() { ++out_.ignored; }
  void count_renumbered(std::size_t ids) { out_.renumbered += ids; }
  /// These are recorded once for all lists that share a general path.
  void note_key(const DiffPosition& place, const std::string& key, bool inferred);
  void warn_of_key(const DiffPosition& place, const std::string& key, const Error& why);
  void warn_of_alignment(const DiffPosition& place);

  std::size_t size() const { return entries_.size(); }
  /// Whether any change from this index on will be listed.
  bool lists_any_since(std::size_t index) const { return listed_end_ > index; }
  /// Moves and references are compared after the walk. This sets the position at which their
  /// changes are listed, so that the report stays in the order of the save.
  void override_position(std::optional<std::size_t> position) { position_ = position; }
  std::optional<std::size_t> position_override() const { return position_; }
  std::size_t position() const { return position_.value_or(size()); }
  std::size_t position_of(std::size_t index) const { return entries_[index].position; }

  TreeDifference finish();

 private:
  // Describes the change with the same index in `out_`.
  struct Entry {
    std::size_t position;
    bool is_outside;
    bool is_withdrawn = false;
  };

  void warn(const DiffPosition& place, std::string code, std::string message);
  bool is_wanted(const DiffPosition& place, Value a, Value b);

  const DiffRules& rules_;
  bool ignore_noise_;
  ItemNames& names_;
  NestedJson& nested_;
  std::optional<std::size_t> position_;
  std::vector<Entry> entries_;
  std::set<std::pair<std::string, std::string>> noted_;
  std::set<std::pair<std::string, std::string>> warned_;
  std::size_t listed_end_ = 0;
  TreeDifference out_;
};

}  // namespace save
