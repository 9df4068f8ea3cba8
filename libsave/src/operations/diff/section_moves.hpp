// Finds list items that moved from one section to another.
#pragma once

#include "save/diff.hpp"

namespace save {

/// Notes each move in the summaries of its removal and its addition. Both stay in the report.
void note_moves_between_sections(SaveDiffReport& report);

}  // namespace save
