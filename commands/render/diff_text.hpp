// A diff report for people.
#pragma once

#include <span>

#include "render/console.hpp"
#include "render/diff_layout.hpp"
#include "save/diff.hpp"

namespace savetool {

void print_blocks(const Console& out, std::span<const Block> blocks);
void print_changes(const Console& out, const save::SaveDiffReport& report, DiffStyle style);
/// A line of counts for each section that differs; in a world, for each type.
void print_stat(const Console& out, const save::SaveDiffReport& report);
/// The closing lines, which count what print_changes() showed and what it held back.
void print_diff_summary(const Console& out, const save::SaveDiffReport& report, DiffStyle style);

}  // namespace savetool
