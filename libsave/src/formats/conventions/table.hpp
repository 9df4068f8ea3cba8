// The table of conventions: what the serializers of games mean by certain shapes.
#pragma once

#include "tree/value/rules.hpp"

namespace save {

/// For Tree::conventions of every tree that is read from a save.
Conventions conventions();

}  // namespace save
