// Groups a diff's rows by the steps of their paths, and sums each group up.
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
  /// This branch, extended by every further path step that all its rows share.
  Branch deepened() const;
  std::string_view path() const;
  /// One row with the path, counts and names of all. Its text is empty.
  Row sum() const;
  /// What changed below the path, as phrases of at most about `width` columns. Single values come
  /// first.
  std::vector<std::string> summary(std::size_t width) const;

  std::vector<Leaf> leaves;
  std::size_t depth = 0;  ///< How many steps the rows share.
};

}  // namespace savetool
