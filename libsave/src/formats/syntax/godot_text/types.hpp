// The types of Godot 3 and 4, by the names that its text gives them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace save::godot_text {

/// Node::type of a single value, and Node::name_type of a dictionary's key.
enum Type : std::uint8_t {
  kNone,
  kBool,
  kInt,
  kFloat,
  kString,
  kStringName,
  kNodePath,
  kReal,  ///< This and the next two are parts of a constructor.
  kInt32,
  kByte,
  kBase64,
  kOtherKey,  ///< A key that is not text. Its name is its spelling.
};

inline constexpr std::array<std::string_view, 12> kTypeNames{
    "",         "bool",    "int",   "float", "String",          "StringName",
    "NodePath", "float32", "int32", "byte",  "bytes in base64", "a value other than text"};

/// A constructor whose arguments are one flat run of single values.
struct Shape {
  std::string_view name;
  std::string_view part;  ///< The type or shape of each child.
  /// The field names, separated by spaces. A shape without any is a list.
  std::string_view fields{};
  std::size_t count = 0;  ///< The length of a list, if it is fixed.
};

inline constexpr auto kShapes = std::to_array<Shape>({
    {"Vector2", "float32", "x y"},
    {"Vector2i", "int32", "x y"},
    {"Vector3", "float32", "x y z"},
    {"Vector3i", "int32", "x y z"},
    {"Vector4", "float32", "x y z w"},
    {"Vector4i", "int32", "x y z w"},
    {"Quat", "float32", "x y z w"},
    {"Quaternion", "float32", "x y z w"},
    {"Plane", "float32", "x y z d"},
    {"Color", "float32", "r g b a"},
    {"Rect2", "Vector2", "position size"},
    {"Rect2i", "Vector2i", "position size"},
    {"AABB", "Vector3", "position size"},
    {"Transform2D", "Vector2", "x y origin"},
    {"Basis", "float32", "", 9},
    {"Transform", "float32", "", 12},
    {"Transform3D", "float32", "", 12},
    {"Projection", "float32", "", 16},
    {"PoolByteArray", "byte"},
    {"PoolIntArray", "int32"},
    {"PoolRealArray", "float32"},
    {"PoolStringArray", "String"},
    {"PoolVector2Array", "Vector2"},
    {"PoolVector3Array", "Vector3"},
    {"PoolColorArray", "Color"},
    {"PackedByteArray", "byte"},
    {"PackedInt32Array", "int32"},
    {"PackedInt64Array", "int"},
    {"PackedFloat32Array", "float32"},
    {"PackedFloat64Array", "float"},
    {"PackedStringArray", "String"},
    {"PackedVector2Array", "Vector2"},
    {"PackedVector3Array", "Vector3"},
    {"PackedVector4Array", "Vector4"},
    {"PackedColorArray", "Color"},
});

inline const Shape* find_shape(std::string_view name) {
  const auto* found = std::ranges::find(kShapes, name, &Shape::name);
  return found == kShapes.end() ? nullptr : found;
}

/// Returns kNone if the name is not in kTypeNames.
inline Type find_type(std::string_view name) {
  const auto* found = std::ranges::find(kTypeNames, name);
  return found == kTypeNames.end() ? kNone : static_cast<Type>(found - kTypeNames.begin());
}

/// A reference is seen as an object whose one member has such a name and holds the id.
inline bool is_reference(std::string_view name) {
  return name == "SubResource" || name == "ExtResource";
}

}  // namespace save::godot_text
