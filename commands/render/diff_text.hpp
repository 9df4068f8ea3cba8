// A diff report for people.
#pragma once

#include "render/console.hpp"
#include "save/diff.hpp"

namespace savetool {

struct DiffStyle {
  bool list_noise = false;
  bool full_values = false;
};

void print_changes(const Console& out, const save::SaveDiffReport& report, DiffStyle style);
/// The closing lines, which count what print_changes() showed and what it held back.
void print_diff_summary(const Console& out, const save::SaveDiffReport& report, DiffStyle style);

}  // namespace savetool
