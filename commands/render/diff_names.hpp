// The names of the things that vanished from a save, appeared in it or were renamed.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "save/diff.hpp"

namespace savetool {

/// The steps of a path, as views into it: `a.b[2]` has `a`, `b` and `[2]`.
std::vector<std::string_view> steps_of(std::string_view path);
/// The path without its last step.
std::string_view parent_of(std::string_view path);

/// Puts a wildcard for each step of `pattern` in which `path` differs from it.
void widen(std::string& pattern, std::string_view path);
/// The path with `[*]` for each item.
std::string with_any_item(std::string_view path);

/// Names in the order in which they were added, each with a count.
class Names {
 public:
  /// The empty name stands for the things that have none.
  void add(const std::string& name, std::size_t count = 1);
  void add(const Names& other);
  /// These names, with one occurrence removed for each that `other` has.
  Names without(const Names& other) const;

  bool empty() const { return names_.empty(); }
  bool has_any_name() const { return names_.size() > (counts_.contains("") ? 1U : 0U); }
  /// Whether any name says more than a number or a GUID does.
  bool has_any_word() const;
  /// Such as "Fiber", "Stone ×3" and, last, "2 unnamed".
  std::vector<std::string> words() const;

 private:
  std::vector<std::string> names_;
  std::map<std::string, std::size_t> counts_;
};

/// What the change took out of the save and put into it. Each has at most one name.
Names vanished_by(const save::Change& change);
Names appeared_by(const save::Change& change);

/// Finds each member or section that was removed while its value was added beside it under another
/// name. It only labels the two changes, which both stay in the diff.
class Renames {
 public:
  /// The entries must outlive it.
  explicit Renames(std::span<const save::SaveDiffEntry> entries);

  /// The name on the other side, for a Change or SaveDiffEntry of a rename. Otherwise it is empty.
  std::string_view other_name(const void* change_or_entry) const;
  std::size_t count() const { return other_names_.size() / 2; }

 private:
  std::unordered_map<const void*, std::string_view> other_names_;
};

}  // namespace savetool
