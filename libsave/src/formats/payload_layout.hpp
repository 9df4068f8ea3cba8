// The shape of a binary payload, which holds no names or type codes of its own.
//
// A struct with no string or array in it is stored as its memory image, padding included. Any other
// struct is stored as its fields, one after another. That is how MemoryPack writes C# structs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace save {

struct Layout {
  enum class Type : std::uint8_t { Bool, Signed, Unsigned, Float, String, Array, Struct };

  bool is_fixed() const { return size != 0; }

  Type type = Type::Struct;
  std::size_t size = 0;  ///< 0 if the size varies.
  std::size_t alignment = 1;
  std::vector<Layout> children{};  ///< A struct's fields, or an array's one element type.
  std::string name{};              ///< The name, if this is a field.
  std::size_t offset = 0;          ///< The offset, if this is a field of a fixed-size struct.
};

}  // namespace save
