// The entry for bksavegame in the table of layouts.
#pragma once

#include "formats/format.hpp"

namespace save {

extern const SaveLayout kBksavegameLayout;

}  // namespace save
