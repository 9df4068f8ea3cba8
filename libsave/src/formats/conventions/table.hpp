// The table of conventions. A convention is a serializer's use of special members, such as `$id`
// and `$ref`.
#pragma once

#include "tree/value/rules.hpp"

namespace save {

/// For Tree::conventions of every tree that is read from a save.
Conventions conventions();

}  // namespace save
