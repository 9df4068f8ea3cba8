// The container of a binary property list: a header, numbered objects, a table of their offsets and
// a trailer. Each object keeps its stored bytes, so that writing changes no value. libplist cannot
// do that: it cuts strings at a zero character, and narrows dates.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "save/result.hpp"

namespace save::prefs {

struct PlistObject {
  /// The high half of an object's first byte.
  enum class Type : std::uint8_t {
    Simple = 0x0,
    Integer = 0x1,
    Real = 0x2,
    Date = 0x3,
    Data = 0x4,
    Ascii = 0x5,
    Utf16 = 0x6,
    Uid = 0x8,
    Array = 0xA,
    Set = 0xC,
    Dictionary = 0xD,
  };

  Type type() const { return static_cast<Type>(static_cast<unsigned char>(head[0]) >> 4U); }

  std::string head{};  ///< The first byte, and any length after it. Empty for an unused object.
  std::string body{};
  std::vector<std::size_t> children{};  ///< For a dictionary: its keys, and then its values.
};

struct PlistObjects {
  /// Fails for an object that lies outside the file, overlaps another or is of an unknown type.
  static Result<PlistObjects> read(std::string_view bytes);
  /// Objects that the top one does not lead to are left out, so a removed value leaves no trace.
  std::string write() const;

  std::vector<PlistObject> objects;
  std::size_t top = 0;
  std::string reserved = std::string(6, '\0');  ///< The start of the trailer.
  std::string unused{};  ///< Bytes that belonged to no object when it was read. They are kept.
};

/// The head of an object that has this many bytes, characters, items or pairs.
std::string plist_head(PlistObject::Type type, std::size_t count);
PlistObject plist_integer(std::int64_t number);

}  // namespace save::prefs
