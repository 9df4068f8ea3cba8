// Translates the JSON that games and people write into strict JSON, and maps offsets back to the
// source.
//
// Only unambiguous syntax is translated. Everything else is left for the strict reader to reject.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tree/value/splice.hpp"

namespace save {

enum class DialectFeature : std::uint8_t {
  Comment,
  TrailingComma,
  SingleQuotes,
  BareName,
  BareInteger,       ///< As a name, which is how Easy Save 3 writes a dictionary.
  ObjectName,        ///< Easy Save's dictionary with objects for keys. The name is the key's JSON.
  LowerCaseWord,     ///< Godot's inf and nan.
  OdinReference,     ///< Seen as a string.
  BareGuid,          ///< Odin's, seen as a string.
  UnnamedMember,     ///< Odin's, seen under the names #0, #1 and so on.
  ControlCharacter,  ///< Unescaped, in a string.
  ForeignEscape,     ///< One that C or Easy Save has, such as \x80 or \v.
  Lines,             ///< One document a line, seen as a list.
};

std::string_view describe(DialectFeature feature);
bool is_guid(std::string_view text);

class Translation {
 public:
  struct Use {
    std::size_t first;  ///< An offset in the source.
    std::size_t count;
  };

  explicit Translation(std::string_view source);

  bool has(DialectFeature feature) const { return uses.contains(feature); }
  /// Where an offset in the strict text came from.
  std::size_t in_source(std::size_t offset) const;

  std::vector<Splice> splices;  ///< From the source to the strict text, in order.
  std::map<DialectFeature, Use> uses;

 private:
  std::vector<std::size_t> strict_begins_;  // For each splice.
};

}  // namespace save
