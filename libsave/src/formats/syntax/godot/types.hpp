// The types of Godot's Variant, their numbers in Godot 3 and 4, and the header that names one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/binary.hpp"
#include "tree/value/tree.hpp"

namespace save::godot {

/// A file does not state its engine. Either means that its bytes are equally valid for both.
enum class Engine : std::uint8_t { Three, Four, Either };

/// The values of Node::type. From Nil to PackedVector4Array they are in the order of Godot 4's
/// numbers.
// clang-format off
enum class Type : std::uint8_t {
  Sequence,  ///< Several values, each from its own call of store_var.
  Nil, Bool, Int, Float, String, Vector2, Vector2i, Rect2, Rect2i, Vector3, Vector3i, Transform2D,
  Vector4, Vector4i, Plane, Quaternion, Aabb, Basis, Transform3D, Projection, Color, StringName,
  NodePath, Rid, Object, Callable, Signal, Dictionary, Array, PackedByteArray, PackedInt32Array,
  PackedInt64Array, PackedFloat32Array, PackedFloat64Array, PackedStringArray, PackedVector2Array,
  PackedVector3Array, PackedColorArray, PackedVector4Array,
  ObjectId,
  Undecided,  ///< Its number means one type in Godot 3, and another in Godot 4.
  // These have no header. They are the parts of vectors, packed arrays and objects.
  Int32, Int64, Float32, Float64, PackedString, Field, Property, ClassName,
};
// clang-format on

struct TypeInfo {
  std::string_view name;
  int number_in_3 = -1;
  Type part = Type::Nil;         ///< The type of each field or packed item.
  std::string_view fields{};     ///< The field names, separated by spaces.
  std::string_view name_in_3{};  ///< The name in Godot 3, if it differs.
};

const TypeInfo& info(Type type);
const ValueRules& value_rules();

inline Type type_of(Value value) {
  return static_cast<Type>(value.node().type);
}
inline bool is_struct(Type type) {
  return !info(type).fields.empty();
}
inline bool is_packed(Type type) {
  return info(type).part != Type::Nil && !is_struct(type);
}
/// Whether a value of this type is shown as raw bytes, and cannot be written.
inline bool is_opaque(Type type) {
  return type == Type::Rid || type == Type::Callable || type == Type::Signal ||
         type == Type::Undecided;
}

/// False for a struct that is part of a packed array or of another struct.
bool has_own_header(Value structure);
/// The type of a struct's field, or of a packed array's item.
Type part_of(Type type, std::string_view field, bool is_wide);
std::vector<std::string_view> fields_of(Type type);

/// What a typed Array or Dictionary of Godot 4 may hold. Nil stands for anything.
struct Holds {
  Type type = Type::Nil;
  std::string_view class_name{};  ///< Or the path of a script.
};

/// All that comes before a value's data, or before a container's count.
struct Head {
  /// The type's name, such as `Array[int]`.
  std::string name() const;

  Type type = Type::Nil;
  bool is_wide = false;
  Holds keys{};
  Holds values{};
  std::string_view bytes{};
};

/// None if the engine has no such header.
std::optional<Head> read_head(ByteReader& in, Engine engine);
/// Returns the head of a Variant that is known to be valid.
Head head_in(std::string_view variant, Engine engine);
/// None if the engine has no such type, or is not known and the number depends on it.
std::optional<std::string> head_bytes(Type type, Engine engine, bool is_wide = false);
/// As above, for a type name as GDScript writes it, such as `Vector2` or `Dictionary[String, int]`.
std::optional<std::string> head_bytes(std::string_view name, Engine engine);

/// These read and write a 32-bit length, that many bytes, and padding to a multiple of four.
std::string_view read_padded(ByteReader& in);
std::string padded(std::string_view bytes);
std::string word(std::uint64_t value, std::size_t size = 4);

}  // namespace save::godot
