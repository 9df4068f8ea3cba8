// What an item is: what the game calls it, whether it is an empty slot, and whether two items are
// different things. An item may be a string that holds its object.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tree/compare/meanings.hpp"
#include "tree/json/nested_json.hpp"
#include "tree/value/tree.hpp"

namespace save {

/// The members that lead down from an item, each inside the one before.
using Descent = std::vector<Value>;

class Identities {
 public:
  explicit Identities(NestedJson& nested) : nested_(nested) {}

  NestedJson& nested() { return nested_; }
  Meaning meaning_of(Value member) { return meanings_.of(member.name()); }
  /// Whether `member` of `object` holds the object's own data, one level further in.
  bool is_wrapper(Value object, Value member);

  /// The text that names the item, or else an id that is a number or a GUID, or nothing.
  Value name_in(Value item);
  /// name_in() as text for display. A number is preceded by its member's name.
  std::string name_of(Value item);

  /// Whether the item is an empty slot: null, an object with no members or a nil mark, or one whose
  /// id is empty.
  bool is_empty(Value item);
  /// A hash of the item's id or name, which stays the same when its other members change. 0 if it
  /// has neither.
  std::uint64_t hash_of(Value item);

  /// If two objects have different identities, returns the member of `b` that shows it.
  std::optional<Descent> distinguish(Value a, Value b);
  /// If exactly one of two values is an empty slot, returns the members of the other that show it
  /// to be filled. Unless `is_item` is set, only a null or a blank object counts as empty.
  std::vector<Descent> distinguish_from_empty(Value a, Value b, bool is_item);

 private:
  // The members that identify an item: the first of each kind, in the item or else in its wrapper.
  struct Marks {
    bool any() const { return instance || id || other_id || name; }
    Descent to(Value mark) const;

    Value object{};
    Descent wrappers{};
    Value instance{};
    Value id{};
    Value other_id{};
    Value name{};
    Value type{};
    bool is_nil = false;
  };

  Marks marks_of(Value item);
  Marks find_marks(Value item, std::size_t depth);
  bool is_empty(const Marks& marks);
  Value readable_name_in(Value object, std::size_t depth, bool looks_at_parts);

  NestedJson& nested_;
  Meanings meanings_;
  // The diff asks several things in a row about the same two items.
  std::array<Value, 2> recent_items_;
  std::array<Marks, 2> recent_marks_;
  std::size_t oldest_ = 0;
};

}  // namespace save
