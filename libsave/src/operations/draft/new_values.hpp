// The values that a drafted step gives to a new member, or to one of another type.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "operations/draft/proposal.hpp"

namespace save {

struct NewValue {
  std::string json;
  std::string evidence;
  bool is_id = false;  ///< Each object has its own, so no default is right.
};

/// What an old save should get for a member that the new ones have in this shape.
NewValue default_for(const Shape& shape, std::string_view name);

/// The convert or map op that turns single values of one type into those of another, without its
/// path. It is a candidate if the samples do not settle it, and none if nothing needs to change.
/// `are_related` says that equal items on the two sides are the same items.
std::optional<ProposedOp> change_of_type(const Shape& from, const Shape& to, bool are_related);

}  // namespace save
