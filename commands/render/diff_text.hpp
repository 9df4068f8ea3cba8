// A diff report for people.
#pragma once

#include <span>

#include "render/comparison.hpp"
#include "render/console.hpp"
#include "render/diff_layout.hpp"
#include "render/diff_overview.hpp"
#include "save/diff.hpp"

namespace savetool {

void print_blocks(const Console& out, std::span<const Block> blocks);
void print_changes(const Console& out, const save::SaveDiffReport& report, DiffStyle style);
void print_overview(const Console& out, std::span<const OverviewTable> tables);
/// Prints the changes or their counts, and a summary. The slots of two stores are printed one by
/// one if they fit a screen, and otherwise under one overview.
void print_comparisons(const Console& out, const Comparisons& comparisons, DiffStyle style);

}  // namespace savetool
