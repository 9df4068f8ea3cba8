// The single values that BinaryFormatter stores without a record of their own, and their JSON.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "save/result.hpp"
#include "tree/value/tree.hpp"

namespace save::nrbf {

/// The stream's own codes come first. The rest occur only as a Node::type.
enum class Type : std::uint8_t {
  None = 0,
  Bool = 1,
  Byte = 2,
  Char = 3,
  Decimal = 5,
  Double = 6,
  Int16 = 7,
  Int32 = 8,
  Int64 = 9,
  SByte = 10,
  Single = 11,
  TimeSpan = 12,
  DateTime = 13,
  UInt16 = 14,
  UInt32 = 15,
  UInt64 = 16,
  Null = 17,
  String = 18,
  Enum = 19,
  Bytes = 20,
  Container = 21,
};

/// As C# spells them.
inline constexpr std::array<std::string_view, 22> kTypeNames{
    "",      "bool", "byte",   "char",    "",         "decimal",    "double", "short",
    "int",   "long", "sbyte",  "float",   "TimeSpan", "DateTime",   "ushort", "uint",
    "ulong", "null", "string", "an enum", "bytes",    "a container"};

inline std::string_view name_of(Type type) {
  return kTypeNames[static_cast<std::size_t>(type)];
}
inline bool is_primitive(Type type) {
  return type <= Type::UInt64 && !name_of(type).empty();
}
/// Finds a primitive by its C# or .NET name, such as `int` or `System.Int32`. Returns None for any
/// other name.
Type primitive_named(std::string_view name);

/// 0 for a char and a decimal, whose sizes vary.
std::size_t width_of(Type type);
/// Whether .NET could have written `data`, which has the right size.
bool is_valid(Type type, std::string_view data);
/// `data` must be valid. For a decimal, it is the text without its length.
std::string primitive_json(Type type, std::string_view data);
/// Refuses a value that the type would round or cannot hold.
Result<std::string> primitive_data(Type type, Value json);
/// The type of a new boolean or number that states none: int before long, and float before double.
Type inferred_type(Value json);

Error cannot_hold(std::string_view type, Value json, std::string_view advice = {});

}  // namespace save::nrbf
