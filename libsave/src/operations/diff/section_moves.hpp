// Items that left one section and came to another.
#pragma once

#include "save/diff.hpp"

namespace save {

/// Says so in the summaries of the removal and the addition. Each section's own changes stay whole.
void note_moves_between_sections(SaveDiffReport& report);

}  // namespace save
