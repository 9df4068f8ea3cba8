// The changes that a tree diff has found, less those that the user asked to leave out.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "tree/compare/position.hpp"
#include "tree/compare/rules.hpp"
#include "tree/compare/tree_diff.hpp"

namespace save {

class ChangeCollector {
 public:
  ChangeCollector(const DiffRules& rules, bool ignore_noise)
      : rules_(rules), ignore_noise_(ignore_noise) {}

  /// Fills in the paths. Returns the change's index, or none if it is left out.
  std::optional<std::size_t> add(const DiffPosition& place, Change change);
  void withdraw(std::size_t index) { changes_[index].second.reset(); }
  void count_ignored() { ++out_.ignored; }
  void count_renumbered(std::size_t ids) { out_.renumbered += ids; }
  /// These two are recorded once for all lists that share a general path.
  void note_key(const DiffPosition& place, const std::string& key, bool inferred);
  void warn_of_key(const DiffPosition& place, const std::string& key, const Error& why);

  std::size_t size() const { return changes_.size(); }
  /// Moves and references are compared after the walk. This sets the position at which their
  /// changes are listed, so that the report stays in the order of the save.
  void file_under(std::optional<std::size_t> position) { position_ = position; }
  std::optional<std::size_t> filed_under() const { return position_; }
  std::size_t position() const { return position_.value_or(size()); }
  std::size_t position_of(std::size_t index) const { return changes_[index].first; }

  TreeDifference finish();

 private:
  const DiffRules& rules_;
  bool ignore_noise_;
  std::optional<std::size_t> position_;
  std::vector<std::pair<std::size_t, std::optional<Change>>> changes_;
  std::set<std::pair<std::string, std::string>> noted_;
  std::set<std::string> warned_;
  TreeDifference out_;
};

}  // namespace save
