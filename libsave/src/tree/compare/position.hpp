// Where a diff is in both saves at once. It gives the path on either side, and says which of the
// user's patterns apply.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tree/json/nested_json.hpp"
#include "tree/value/path.hpp"
#include "tree/value/tree.hpp"

namespace save {

/// One step down on one side. `value` is nothing where that side lacks the child.
struct PathStep {
  PathSegment segment() const;

  Value value{};
  bool is_member = false;
  bool is_one_of_many = false;  ///< A member of an object so large that it must be a map.
  /// An item's index, or for a repeated member which occurrence it is.
  std::optional<std::size_t> number{};
  Value object{};  ///< For an item: itself, or the object in it if it is a string.
  std::span<const std::string> key{};
  NestedJson* nested = nullptr;  ///< For keys and selectors that lead into strings.
  /// For an item of a dictionary's list of values: the item in the list of its keys.
  const Value* entry_key = nullptr;
  /// The position holds one item at a time, so a different item there is a replacement.
  bool is_slot = false;
};

class DiffPosition {
 public:
  DiffPosition() = default;
  /// For two values that are compared though they lie in different places.
  DiffPosition(std::vector<PathStep> a, std::vector<PathStep> b)
      : a_(std::move(a)), b_(std::move(b)) {}

  DiffPosition extended(const std::vector<PathStep>& a, const std::vector<PathStep>& b) const {
    DiffPosition longer = *this;
    longer.a_.insert(longer.a_.end(), a.begin(), a.end());
    longer.b_.insert(longer.b_.end(), b.begin(), b.end());
    return longer;
  }

  void push(const PathStep& a, const PathStep& b) {
    a_.push_back(a);
    b_.push_back(b);
  }
  void pop() {
    a_.pop_back();
    b_.pop_back();
  }

  /// The steps in the second save, or in the first for a value that only it has.
  const std::vector<PathStep>& steps() const { return !b_.empty() && !b_.back().value ? a_ : b_; }
  std::string path() const;
  /// The path with [*] for every item, and * for every member of a map.
  std::string general_path() const;
  /// The nearest member's name, not counting the last `skip` steps.
  std::string_view name(std::size_t skip = 0) const;
  bool at_member() const { return !steps().empty() && steps().back().is_member; }

  /// Whether `pattern` names this place.
  bool is_at(PathView pattern) const { return match(pattern, false); }
  /// Whether `pattern` names this place or one above it.
  bool is_within(PathView pattern) const { return match(pattern, true); }
  /// As those two, but a selector needs to match only one of two paired items.
  bool touches(PathView pattern, bool or_below) const { return match(pattern, or_below, true); }

 private:
  bool match(PathView pattern, bool or_below, bool either_side = false) const;

  std::vector<PathStep> a_;
  std::vector<PathStep> b_;
};

std::string path_of(std::span<const PathStep> steps);

/// The children of one container. Most never differ, so a step down is made only when asked for.
struct Children {
  Children() = default;
  /// Holds the container's items if `as_list` is set, and otherwise its members.
  Children(Value container, bool as_list);
  explicit Children(std::vector<Value> items) : values(std::move(items)) {}

  std::size_t size() const { return values.size(); }
  PathStep step(std::size_t i) const;
  /// Removes children; the others keep their numbers. Call it before `objects` and the flags are
  /// set.
  void leave_out(const std::function<bool(Value)>& is_unwanted);

  std::vector<Value> values{};
  bool are_members = false;
  bool is_map = false;
  std::span<const std::string> key{};
  NestedJson* nested = nullptr;
  /// Each of these is empty, or has an entry for each child. Without numbers, items count from 0.
  std::vector<std::optional<std::size_t>> numbers{};
  std::vector<Value> objects{};
  std::vector<bool> has_key{};
  std::vector<bool> is_slot{};
};

/// The step to each child of `container`.
std::vector<PathStep> steps_into(Value container, bool as_list);

}  // namespace save
