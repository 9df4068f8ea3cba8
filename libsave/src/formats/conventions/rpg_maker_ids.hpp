// RPG Maker MV counts its objects in `@c`, and refers to one as {"@r": N}.
#pragma once

#include "tree/value/rules.hpp"

namespace save {

extern const Convention kRpgMakerIds;

}  // namespace save
