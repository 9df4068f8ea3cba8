// The smallest pieces of MessagePack: a single value, or the header of a list or map.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace save::msgpack {

/// How a value is stored, as its Node::type. The integers of each sign are in order of width.
enum class Type : std::uint8_t {
  Sequence,  ///< Several values that follow one another with no list around them.
  Nil,
  Bool,
  FixInt,
  Uint8,
  Uint16,
  Uint32,
  Uint64,
  Int8,
  Int16,
  Int32,
  Int64,
  Float32,
  Float64,
  Text,
  Bytes,
  Extension,
  Timestamp,
  List,
  Map,
  Invalid,
};

inline bool is_integer(Type type) {
  return type >= Type::FixInt && type <= Type::Int64;
}
inline bool is_float(Type type) {
  return type == Type::Float32 || type == Type::Float64;
}

struct Token {
  /// How many values follow as its children. A map's keys count too.
  std::uint64_t children() const {
    return type == Type::Map ? 2 * number : type == Type::List ? number : 0;
  }

  Type type;
  /// A number's bits, with the sign extended; a count; or an extension's own type.
  std::uint64_t number = 0;
  std::string_view data{};  ///< The content of text, bytes or an extension.
  std::size_t size = 1;     ///< The size of the whole token.
};

/// None if the bytes end inside it.
std::optional<Token> read_token(std::string_view bytes);

/// Returns the header for text, bytes or an extension of this length, or for this many items or
/// members. `like` holds a token of the same type, or is empty. The shortest header is used, unless
/// `like` has a longer one than it needs, and that one can hold the length.
std::string header(Type type, std::uint64_t length, std::string_view like = {});

/// A timestamp's data as in 2018-01-02T03:04:05.000000006Z. None if it is malformed, or outside the
/// years 0 to 9999.
std::optional<std::string> timestamp_text(std::string_view data);
/// The reverse, in the shortest form that has at least `least_size` bytes.
std::optional<std::string> timestamp_data(std::string_view text, std::size_t least_size);

}  // namespace save::msgpack
