// Folds the rows of a long diff by their paths, so that it fits a number of lines.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "render/diff_layout.hpp"

namespace savetool {

/// Joins the words with commas into at most `most` lines. Where they do not fit, the last line ends
/// with the number of the others.
std::vector<std::string> packed(std::span<const std::string> words, std::size_t width,
                                std::size_t most);

/// The number of columns that names and summaries may fill. `width` is the terminal's, or 0 if
/// there is none.
std::size_t usable_width(std::size_t width);
/// About how many lines the blocks take once their vanished names are listed.
std::size_t count_lines(std::span<const Block> blocks, std::size_t width);

/// Replaces rows by folds until the blocks take about `most_lines`. What is near the top of a
/// save is folded last.
void fold_to_fit(std::vector<Block>& blocks, std::size_t most_lines, std::size_t width);

/// Fills in Row::name_lines, with a few hundred names at most in all.
void list_vanished(std::span<Block> blocks, std::size_t width);

}  // namespace savetool
