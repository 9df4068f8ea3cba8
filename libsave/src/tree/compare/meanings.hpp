// What a member says about the item that it lies in, judged by its name.
#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>

#include "base/interner.hpp"

namespace save {

enum class Meaning : std::uint8_t {
  Instance,   ///< Generated for each object: `guid`, `instanceId`.
  Id,         ///< `id`, `key`.
  OtherId,    ///< `itemId`. It may be the item's own, or that of something it has.
  Name,       ///< `name`, `def`.
  Title,      ///< `displayName`, `title`.
  OtherName,  ///< `prefabName`.
  Reference,  ///< The id or name of something else: `ownerId`.
  Type,       ///< `type`, `$type`, `@xsi:type`.
  Place,      ///< `slot`, `index`.
  Measure,    ///< A count, a version or a coordinate.
  Wrapper,    ///< It holds the item itself, and not a part of it: `value`, `BaseData`.
  Nil,        ///< It marks an element as null: `@xsi:nil`.
  None,
};

inline bool identifies(Meaning meaning) {
  return meaning <= Meaning::Reference;
}

/// Caches each answer, since the items of a list share their member names. The names must outlive
/// this object.
class Meanings {
 public:
  Meaning of(std::string_view name);

 private:
  std::unordered_map<std::string_view, Meaning, TextHash> known_;
};

/// Whether text looks like a GUID or a hash, which tells a reader nothing.
bool looks_generated(std::string_view text);

}  // namespace save
