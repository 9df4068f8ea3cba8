// LZString in base64, as RPG Maker MV and many browser games write it.
#pragma once

#include "formats/wrappers/layer.hpp"

namespace save {

extern const Wrapper kLzString;

}  // namespace save
