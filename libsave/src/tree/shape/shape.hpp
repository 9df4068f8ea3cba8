// The shape of some saves: which members and types occur at each place, and which always do.
//
// It says nothing where the saves show nothing, as in a list that is always empty. Strings that
// hold JSON are looked into.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tree/json/nested_json.hpp"
#include "tree/value/path.hpp"
#include "tree/value/tree.hpp"

namespace save {

/// One value that a shape was made from.
struct SeenValue {
  Value value;
  std::size_t sample = 0;
  /// The same for values of two saves that lie in the same list items, judged by the items' ids.
  std::uint64_t item = 0;
  /// The same for values that lie in objects with the same tags. `own_variant` counts its own tag.
  std::uint64_t variant = 0;
  std::uint64_t own_variant = 0;
};

struct Shape {
  static constexpr std::uint8_t kNull = 1;
  static constexpr std::uint8_t kBlank = 2;  ///< Empty text, which games also write for null.
  static constexpr std::uint8_t kBool = 4;
  static constexpr std::uint8_t kNumber = 8;
  static constexpr std::uint8_t kText = 16;
  static constexpr std::uint8_t kList = 32;
  static constexpr std::uint8_t kObject = 64;

  struct Member;
  struct Variant;

  explicit Shape(std::uint8_t its_types = 0);

  /// The types without kNull and kBlank, which reveal nothing about a field's real type.
  std::uint8_t solid_types() const { return types & static_cast<std::uint8_t>(~(kNull | kBlank)); }
  const Member* member(std::string_view name) const;

  std::uint8_t types;
  bool is_embedded = false;  ///< Its objects or lists are written inside strings.
  bool is_repeated = false;  ///< It is an element that repeats, and this is the shape of each.
  bool may_repeat = false;   ///< It is an object, and the only element in its parent.
  std::string element;       ///< For a root in a syntax of elements, its name.
  std::shared_ptr<const Shape> items;  ///< Null if no list has any.

  // An object has members, or entries, or variants.
  std::vector<Member> members;
  bool allows_others = true;             ///< Members that are not listed.
  bool may_be_map = false;               ///< The listed members may really be the keys of a map.
  std::shared_ptr<const Shape> entries;  ///< The values of a map, whose keys are free.
  std::string tag;                       ///< The member that says which variant an object is.
  std::vector<Variant> variants;

  std::vector<SeenValue> seen;  ///< Empty in a shape that was read from a schema.
};

struct Shape::Member {
  std::string name;
  bool is_required;
  Shape shape;
};

struct Shape::Variant {
  std::vector<std::string> tags;  ///< As JSON. An empty one stands for an object with no tag.
  Shape shape;
};

inline Path with_member(Path path, std::string_view name) {
  path.push_back(PathSegment::member(name));
  return path;
}

inline Path with_wildcard(Path path, PathSegment::Type wildcard) {
  path.push_back({wildcard});
  return path;
}

/// One of the Shape::k types. A reference has kNull, as has an element that is empty or marked as
/// null.
std::uint8_t shape_type_of(Value value);
/// "text or a list" and so on, for messages.
std::string describe_types(std::uint8_t types);
/// A tag as in Shape::Variant. `tag` may be nothing.
std::string tag_text(Value tag);
/// Whether a member only describes how its object is written, and so is not part of a shape.
bool is_outside_shape(Value member);

/// Makes shapes. They point into the samples and into this object, so both must outlive them.
class Survey {
 public:
  enum class Purpose : bool {
    Check,  ///< Variants are kept apart, and an object that may be a map is treated as one.
    Draft,  ///< Variants are merged, since an op applies to all of them.
  };

  explicit Survey(Purpose purpose) : purpose_(purpose) {}

  /// Leaves this member or item out of every later shape.
  void omit(Value member) { omitted_.emplace(&member.tree(), member.id()); }
  bool omits(Value member) const { return omitted_.contains({&member.tree(), member.id()}); }
  NestedJson& nested() { return nested_; }

  /// `are_items` says that the roots may be of several kinds, as the items of a list may.
  Shape of(std::vector<SeenValue> roots, bool are_items = false);
  /// The shape of the values in these objects, whether or not they were treated as maps.
  Shape entries_of(const Shape& objects);

 private:
  enum class Place : std::uint8_t { Root, Member, Item };

  Shape survey(std::vector<SeenValue> values, Place place, std::string_view name);
  void survey_objects(Shape& shape, const std::vector<SeenValue>& objects, Place place,
                      std::string_view name);
  void survey_members(Shape& shape, const std::vector<SeenValue>& objects);
  SeenValue as_item(const SeenValue& holder, Value item, std::size_t index);

  Purpose purpose_;
  NestedJson nested_;
  std::set<std::pair<const Tree*, NodeId>> omitted_;
};

}  // namespace save
