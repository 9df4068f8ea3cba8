// The loss guard's rules for what counts as data, and for when a new value counts as an edit of the
// old one.
#pragma once

#include <cstdint>

#include "project/steps/provenance.hpp"
#include "tree/value/tree.hpp"

namespace save {

/// False for null, for empty text and for a member that only describes the order of elements.
bool holds_data(Value single);
/// Whether this is null, "", [] or {}.
bool is_empty_value(Value value);

/// Whether the names of an object's members are its data, as in {"jump":{},"dash":{}} or
/// <DoubleJump/><Dash/>. That is so if it has several members, and all are {} or, in XML, empty
/// elements. An element with attributes is a record.
bool is_set_of_names(Value object);
/// False for a member that only describes the order of elements.
bool can_be_in_set(Value member);

/// Whether `after` is `before` with the precision lost by passing through a double. Either may be a
/// number written as text.
bool is_rounded(Value before, Value after);

/// Whether `after` is `before` in another case or with an affix, as "item.axe" is of "Axe".
bool is_derived(Value before, Value after);

/// Whether an object has changed so much that it may be a different object and not an edited one.
bool may_be_another(Value before, Value after);
/// Whether two objects have several single values under the same names, and no new one equals or
/// is derived from the old one.
bool have_nothing_in_common(Value before, Value after);

/// Where a table that a script created has replaced an object or list of the save.
enum class Standing : std::uint8_t {
  Member,
  Item,         ///< In a list that kept some of its items.
  RebuiltList,  ///< In a list of which no item was kept.
  Inserted,     ///< The old item was removed, and this one inserted.
};

/// Whether the script built `after` from `before`. If not, it replaced `before` with something
/// unrelated.
bool is_rebuilt_from(Value before, Value after, Standing standing, const Provenance& provenance);

}  // namespace save
