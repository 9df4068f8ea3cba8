// Items that left one section and came to another.
#pragma once

#include "save/diff.hpp"

namespace save {

/// Notes each move in the summaries of its removal and its addition. Both stay in the report.
void note_moves_between_sections(SaveDiffReport& report);

}  // namespace save
