// Folds the rows of a long diff by their paths, so that it fits a number of lines.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "render/diff_layout.hpp"

namespace savetool {

/// The rows whose paths start in the same way. It points into those rows.
struct Branch {
  struct Leaf {
    const Row* row;
    std::vector<std::string_view> steps;
  };

  /// The branch of all the rows.
  explicit Branch(std::span<const Row> rows);
  Branch(std::vector<Leaf> its_leaves, std::size_t its_depth);

  /// One branch for each next step, in the order of their first rows.
  std::vector<Branch> split() const;
  /// This branch, taken as deep as all its rows go together.
  Branch deepened() const;
  std::string_view path() const;
  /// One row with the path, counts and names of all. Its text is empty.
  Row sum() const;
  /// What changed below the path, as phrases of at most about `width` columns. Single values come
  /// first.
  std::vector<std::string> gist(std::size_t width) const;

  std::vector<Leaf> leaves;
  std::size_t depth = 0;  ///< How many steps the rows share.
};

/// Joins the words with commas into at most `most` lines. Where they do not fit, the last line ends
/// with the number of the others.
std::vector<std::string> packed(std::span<const std::string> words, std::size_t width,
                                std::size_t most);

/// The columns to fill with names and gists. `width` is the terminal's, or 0 if there is none.
std::size_t usable_width(std::size_t width);
/// About how many lines the blocks take once their vanished names are listed.
std::size_t count_lines(std::span<const Block> blocks, std::size_t width);

/// Replaces rows by folds until the blocks take about `most_lines`. What lies near the top of a
/// save is folded last.
void fold_to_fit(std::vector<Block>& blocks, std::size_t most_lines, std::size_t width);

/// Fills in Row::name_lines, with a few hundred names at most in all.
void list_vanished(std::span<Block> blocks, std::size_t width);

}  // namespace savetool
