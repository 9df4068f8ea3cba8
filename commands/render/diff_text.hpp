// A diff report for people.
#pragma once

#include <span>

#include "render/comparison.hpp"
#include "render/console.hpp"
#include "render/diff_layout.hpp"
#include "save/diff.hpp"

namespace savetool {

void print_blocks(const Console& out, std::span<const Block> blocks);
void print_changes(const Console& out, const save::SaveDiffReport& report, DiffStyle style);
/// Prints the changes or their counts, and a summary. A slot of a store gets a heading too.
void print_comparison(const Console& out, const Comparison& comparison, DiffStyle style);

}  // namespace savetool
