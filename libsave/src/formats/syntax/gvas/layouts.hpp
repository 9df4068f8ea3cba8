// The ways in which Unreal lays a value out in bytes, and which of them a type may have.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "tree/value/tree.hpp"

namespace save::gvas {

/// What a save's versions mean for its values.
struct Dialect {
  bool has_type_trees() const { return ue5_version >= 1012; }
  bool has_doubles() const { return ue5_version >= 1004; }
  bool has_asset_paths() const { return ue5_version >= 1007; }

  std::uint32_t ue5_version = 0;
};

/// A value's Node::type. The Node::name_type of a property is Tags, and that of a map's member is
/// the layout of its key.
enum class Layout : std::uint8_t {
  None,
  Raw,  ///< A property that could not be read.
  Bool,
  Int8,
  Int16,
  Int32,
  Int64,
  Ticks,
  UInt8,
  UInt16,
  UInt32,
  UInt64,
  Float,
  Double,
  Str,
  Name,
  Enum,
  ByteName,
  Object,
  Guid,
  Bytes,
  // Native structs that an old tag does not name.
  Blob4,
  Blob8,
  Blob12,
  Blob24,
  Blob32,
  Tags,  ///< Properties up to the name None. From here on, values are objects or lists.
  Array,
  Set,
  Map,
  Pairs,  ///< A map whose keys are structs, which is seen as a list of Pair.
  Pair,
  Names,
  Delegates,
  Text,  ///< Any of the next four. From EmptyText on, values have fixed fields.
  EmptyText,
  PlainText,
  SourceText,
  TableText,
  Delegate,
  SoftPath,
  AssetPath,
  Vector2f,
  Vector2d,
  Vector3f,
  Vector3d,
  Vector4f,
  Vector4d,
  Rotator3f,
  Rotator3d,
  LinearColor,
  Color,
  IntPoint,
  IntVector,
};

inline constexpr std::array kTextLayouts{Layout::EmptyText, Layout::PlainText, Layout::SourceText,
                                         Layout::TableText};

struct Field {
  std::string_view name{};
  Layout layout = Layout::None;
};

struct LayoutInfo {
  std::string_view name;
  std::size_t size = 0;  ///< The size of a single value, if it is fixed.
  std::span<const Field> fields{};
  std::string_view
      marker{};  ///< The bytes after the first field, which tell the kinds of text apart.
};

const LayoutInfo& info_of(Layout layout);
const ValueRules& value_rules();

inline bool is_single(Layout layout) {
  return layout < Layout::Tags;
}
inline bool is_string(Layout layout) {
  return layout >= Layout::Str && layout <= Layout::Object;
}
inline bool is_collection(Layout layout) {
  return layout >= Layout::Array && layout <= Layout::Pairs;
}
inline Layout layout_of(Value value) {
  return static_cast<Layout>(value.node().type);
}
/// As layout_of(), but Text for each kind of text.
inline Layout family_of(Value value) {
  const Layout layout = layout_of(value);
  return layout > Layout::Text && layout <= Layout::TableText ? Layout::Text : layout;
}
inline Layout key_layout_of(Value member) {
  return static_cast<Layout>(member.node().name_type);
}
inline bool is_property(Value value) {
  return value && key_layout_of(value) == Layout::Tags;
}

/// The layout that a name such as IntProperty suggests. Raw for one that is not known.
Layout layout_named(std::string_view type);

/// A type as a tag gives it.
struct Type {
  Layout layout = Layout::None;
  std::string_view name{};
  std::string_view detail{};  ///< The name of its struct or enum, if the tag has it.
  std::string_view tree{};    ///< The type's bytes, in a tag of Unreal 5.4 or later.
};

/// The layouts that a value of the type may have, the likeliest first.
std::span<const Layout> candidates(const Type& type, Dialect dialect);
/// The layout of a new value of the type. None if the tag does not say enough.
Layout certain_layout(const Type& type, Dialect dialect);

}  // namespace save::gvas
