// Says which entity of one world is which of another, when each load has given them new ids.
//
// In turn: by the component that the user names; by content and relations together; by content
// alone; and by what is left in common. A wrong match makes a diff longer, but never empty, since
// every record is still compared or reported.
#pragma once

#include <cstddef>
#include <map>
#include <string_view>

#include "formats/model.hpp"

namespace save {

struct EntityMatch {
  bool same_run = false;  ///< The worlds share ids, which then need no matching.
  std::map<wyrd::EntityId, wyrd::EntityId> first_to_second{};
  std::size_t by_key = 0;
};

/// `key_type` may be empty.
EntityMatch match_entities(const Model& a, const Model& b, std::string_view key_type);

}  // namespace save
