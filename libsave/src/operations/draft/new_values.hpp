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
  /// The value looks specific to one player, such as an id, so it is not a safe default.
  bool is_personal = false;
};

/// What an old save should get for a member that the new ones have in this shape.
NewValue default_for(const Shape& shape, std::string_view name);

/// Returns the convert or map op for a change of type, with an empty path, or nullopt if nothing
/// needs to change. The op is only a candidate if the samples leave it in doubt. `are_related`
/// means that the saves are from one playthrough, so items can be compared across the two sides.
std::optional<ProposedOp> change_of_type(const Shape& from, const Shape& to, bool are_related);

/// Detects a renamed class: the same items have the same members, under a class name that only the
/// newer saves have. Returns a candidate map op for the member that holds the class name.
std::optional<ProposedOp> change_of_class(const Shape& from, const Shape& to);

/// Whether the old texts have a separator that no item of the new lists has, as in "a,b,c".
bool looks_like_joined_list(const Shape& texts, const Shape& items);

}  // namespace save
