// What the three forms of diff share: two saves, two stores, and the arguments that git gives.
#pragma once

#include "commands.hpp"
#include "diff_comparer.hpp"
#include "diff_printer.hpp"

namespace savetool {

struct DiffJob {
  Context& context;
  const DiffOptions& options;
  Comparer comparer;
  DiffPrinter printer;
};

/// Compares two folders or databases.
Outcome diff_stores(DiffJob& job, const save::Store& first, const save::Store& second);
/// Compares the files that git names. git stops at any exit code but 0, so a difference gives 0.
Outcome diff_for_git(DiffJob& job);

}  // namespace savetool
