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
  bool is_personal =
      false;  ///< It looks like an id or a belonging of one player, and so is no default.
};

/// What an old save should get for a member that the new ones have in this shape.
NewValue default_for(const Shape& shape, std::string_view name);

/// The convert or map op that turns single values of one type into those of another, without its
/// path. It is a candidate if the samples do not settle it, and none if nothing needs to change.
/// `are_related` says that equal items on the two sides are the same items.
std::optional<ProposedOp> change_of_type(const Shape& from, const Shape& to, bool are_related);

/// A candidate map of the objects' tag, if the same items have the same members under a class name
/// that only the newer saves have.
std::optional<ProposedOp> change_of_class(const Shape& from, const Shape& to);

/// Whether the old texts have a separator that no item of the new lists has, as in "a,b,c".
bool looks_like_joined_list(const Shape& texts, const Shape& items);

}  // namespace save
