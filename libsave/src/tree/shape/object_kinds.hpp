// What the objects at one place are: records of one class, records of several, or maps.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "tree/json/nested_json.hpp"
#include "tree/value/tree.hpp"

namespace save {

/// The member that names each object's class, or nothing. A serializer's own, such as `$type`,
/// always counts. A game's own, such as `kind`, counts only where the objects `may_vary`.
std::string tag_among(std::span<const Value> objects, bool may_vary);

bool is_serializers_tag(std::string_view name);

enum class FreeKeys : std::uint8_t {
  No,
  Perhaps,  ///< They hold single values of one type, and the keys vary or `name` suggests a map.
  Yes,
};

/// Whether the objects' names are data. `is_member` is false for a root or a list's items.
FreeKeys has_free_keys(std::span<const Value> objects, std::string_view name, bool is_member,
                       NestedJson& nested);

}  // namespace save
