// Encodes JSON as the bytes of a Variant, in the type that its destination requires.
//
// A value of the form {"$type": "Vector2", "$value": {"x": 1, "y": 2}} states its type.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "formats/syntax/godot/types.hpp"
#include "save/result.hpp"

namespace save::godot {

/// An existing value of the save whose type a new value should copy.
struct Precedent {
  Value value{};
  /// True if `value` is only a neighbour. A new value that does not resemble it then gets its own
  /// type.
  bool is_loose = false;
};

/// Each function refuses what the type cannot hold.
class Encoder {
 public:
  explicit Encoder(Engine engine) : engine_(engine) {}

  /// Encodes a value with its header. `holds` is the element type of a typed container, or Nil.
  Result<std::string> variant(Value next, Precedent old, Type holds) const;
  /// A field or a packed item, which has no header.
  Result<std::string> part(Value next, Type type, bool is_wide) const;
  /// The name of a member of a Dictionary or Object. `like` is a member whose key shows the type.
  Result<std::string> key(std::string_view name, const Head& parent, Value like) const;

 private:
  Result<std::string> head_for(Value next, Value old, Type holds) const;
  Result<std::string> with_head(Value next, const Head& head, Precedent old) const;
  Result<std::string> number(Value next, const Head& head, Value old) const;
  Result<std::string> children(Value next, const Head& head, Precedent old) const;

  Engine engine_;
};

}  // namespace save::godot
