// Easy Save 3: a JSON object whose members all have a `__type`. It has no sections.
#pragma once

#include "formats/format.hpp"

namespace save {

extern const SaveLayout kEasySaveLayout;

}  // namespace save
