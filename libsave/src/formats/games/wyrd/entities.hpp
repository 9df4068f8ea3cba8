// Matches the entities of two worlds, whose ids differ because each load assigns new ones.
//
// They are matched first by the component that the user names, then by content and relations
// together, then by content alone, and last by rare values and by their set of types.
// A wrong match makes a diff longer, but never empty, since
// every record is still compared or reported.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string_view>

#include "save/wyrd.hpp"

namespace save::wyrd {

struct EntityMatch {
  bool same_run = false;  ///< The worlds share ids, which then need no matching.
  std::map<EntityId, EntityId> first_to_second{};
  std::size_t by_key = 0;
};

/// `key_type` may be empty.
EntityMatch match_entities(std::span<const Record> a, std::span<const Record> b,
                           std::string_view key_type);

}  // namespace save::wyrd
