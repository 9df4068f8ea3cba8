// CoCoFlow: one JSON document with a version, whose context and container records are the sections.
#pragma once

#include "formats/format.hpp"

namespace save {

extern const SaveLayout kCocoflowLayout;

}  // namespace save
