// Where a diff is in both saves at once. It gives the path on either side, and says which of the
// user's patterns apply.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/path.hpp"
#include "core/tree.hpp"

namespace save {

/// One side of one step down. `value` is nothing where that side lacks the child.
struct Foothold {
  Value value{};
  /// An item's index, or for a repeated member which occurrence it is.
  std::optional<std::size_t> number{};
  Value key{};  ///< The member that identifies an item of a keyed list.
};

struct Stride {
  bool is_member;
  Foothold a;
  Foothold b;

  const Foothold& either() const { return b.value ? b : a; }
};

class Trail {
 public:
  void push(const Stride& stride) { strides_.push_back(stride); }
  void pop() { strides_.pop_back(); }

  /// In the second save, or in the first for something that only it has.
  std::string path() const;
  /// The path with [*] for every item.
  std::string general_path() const;
  /// The nearest member's name, not counting the last `skip` strides.
  std::string_view name(std::size_t skip = 0) const;
  bool at_member() const { return !strides_.empty() && strides_.back().is_member; }

  /// Whether `pattern` names this place.
  bool is_at(PathView pattern) const { return match(pattern, false); }
  /// Whether `pattern` names this place or one above it.
  bool is_within(PathView pattern) const { return match(pattern, true); }

 private:
  bool match(PathView pattern, bool or_below) const;
  bool on_first_side() const { return !strides_.empty() && !strides_.back().b.value; }

  std::vector<Stride> strides_;
};

}  // namespace save
