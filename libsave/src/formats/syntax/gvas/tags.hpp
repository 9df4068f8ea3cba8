// The tag that stands before each property's value, in the old form and in that of Unreal 5.4.
//
// A type is written for people as the new form nests it: MapProperty(NameProperty,IntProperty).
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "formats/syntax/gvas/cursor.hpp"
#include "formats/syntax/gvas/layouts.hpp"

namespace save::gvas {

inline constexpr std::string_view kEndOfTags{"\5\0\0\0None\0", 9};

/// It points into the bytes that it was read from.
struct Tag {
  StoredText name{};
  std::uint32_t index = 0;  ///< In an array of fixed size.
  Type type{};
  Type key{};   ///< Of a map.
  Type item{};  ///< Of an array or set, or a map's value.
  bool truth = false;
  std::uint8_t flags = 0;
  std::string_view name_bytes{};
  std::string_view type_bytes{};  ///< Between the name and the size.
  std::string_view extra{};       ///< Between the value and the index, flags or truth.
  std::string_view value{};
  /// An old array of structs has another tag after its count. These are that tag and the items.
  std::string_view inner{};
};

/// Passes over a tag and its value. `tag` must be new.
bool read_tag(Cursor& in, Dialect dialect, Tag& tag);
/// The tag at the start of bytes that are known to have one.
Tag tag_in(std::string_view bytes, Dialect dialect);
Tag tag_of(Value property, Dialect dialect);
/// A value's bytes with its tag or key.
std::string_view entry_of(Value value);

/// The end of a Blueprint member's name, as in _12_ and 32 hex digits. Empty if it has none.
std::string_view blueprint_suffix(std::string_view name);

struct PropertyName {
  static PropertyName of(const Tag& tag) { return {std::string(tag.name_bytes), tag.index}; }

  std::string bytes{};
  std::uint32_t index = 0;
};

/// A tag whose value is being appended to `out`.
class OpenTag {
 public:
  /// Writes a tag like `tag`.
  OpenTag(std::string& out, const Tag& tag, const PropertyName& name, bool truth, Dialect dialect);
  /// Enters the size of what has been appended since.
  void close() const { overwrite_u32(*out_, size_at_, out_->size() - value_at_); }

 private:
  std::string* out_;
  std::size_t size_at_ = 0;
  std::size_t value_at_ = 0;
};

std::string type_text(const Type& type);
std::string type_text(const Tag& tag);
/// Bytes for tag_in() from the text of a type. None if it is malformed or says too little.
std::optional<std::string> make_tag(std::string_view text, Dialect dialect);

}  // namespace save::gvas
