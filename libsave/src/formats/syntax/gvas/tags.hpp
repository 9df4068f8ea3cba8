// The tag that stands before each property's value, in the old form and in that of Unreal 5.4.
//
// As text, a type is nested as in the new form: MapProperty(NameProperty,IntProperty).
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
  std::uint32_t index = 0;  ///< The index in a fixed-size array.
  Type type{};
  Type key{};   ///< The key type of a map.
  Type item{};  ///< The item type of an array or set, or the value type of a map.
  bool truth = false;
  std::uint8_t flags = 0;
  std::string_view name_bytes{};
  std::string_view type_bytes{};  ///< Between the name and the size.
  std::string_view extra{};       ///< The bytes after the index, flags or truth, up to the value.
  std::string_view value{};
  /// An old array of structs has another tag after its count. These are that tag and the items.
  std::string_view inner{};
};

/// Reads a tag and skips its value. `tag` must be default-constructed.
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
  /// Fills in the tag's size field with the number of bytes appended since the tag.
  void close() const { overwrite_u32(*out_, size_at_, out_->size() - value_at_); }

 private:
  std::string* out_;
  std::size_t size_at_ = 0;
  std::size_t value_at_ = 0;
};

std::string type_text(const Type& type);
std::string type_text(const Tag& tag);
/// Builds the bytes of a tag, for tag_in(), from the text of a type. Returns nothing if the text is
/// malformed or incomplete.
std::optional<std::string> make_tag(std::string_view text, Dialect dialect);

}  // namespace save::gvas
