// All that a diff shows to people, laid out once for text, Markdown and the HTML page.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "render/comparison.hpp"
#include "render/diff_overview.hpp"

namespace savetool {

struct DiffDetails {
  /// `width` is the terminal's, or 0 if there is none.
  DiffDetails(const save::SaveDiffReport& report, DiffStyle style, std::size_t width);
  /// For the slots of two stores together.
  DiffDetails(std::span<const Comparison> comparisons, DiffStyle style, std::size_t width);

  bool is_long() const { return !overview.empty(); }

  std::vector<OverviewTable> overview;  ///< Empty if the diff fits a screen.
  /// They are folded to fit, and the last holds the tiny movements, if there are any.
  std::vector<Block> blocks;
  std::vector<std::string> notes;  ///< How lists were matched, and how to open a fold.

 private:
  void lay_out(const std::function<std::vector<Block>(DiffStyle)>& make_blocks, DiffStyle style,
               std::size_t width);
};

}  // namespace savetool
