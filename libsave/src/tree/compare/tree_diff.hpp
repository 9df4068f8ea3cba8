// Compares two trees field by field.
#pragma once

#include <cstddef>
#include <unordered_set>
#include <vector>

#include "save/diff.hpp"
#include "tree/compare/rules.hpp"
#include "tree/compare/summary.hpp"
#include "tree/value/tree.hpp"

namespace save {

struct DiffSide {
  Value root;
  /// Nodes of the root's tree that are compared elsewhere, and skipped here.
  std::unordered_set<NodeId> hidden{};
  /// Lists of sections, whose order means nothing.
  std::unordered_set<NodeId> unordered{};
  Labeller label{};
  /// The tree is only a piece of a save, and references from the rest may point into it.
  bool is_excerpt = false;
};

struct TreeDifference {
  std::vector<Change> changes;
  std::vector<ListMatch> matches;
  std::vector<Finding> findings;
  std::size_t ignored = 0;
  std::size_t renumbered = 0;  ///< As SaveDiffReport::renumbered_count.
  std::size_t outside = 0;     ///< As SaveDiffReport::outside_count.
};

/// Fails only past the limits on JSON inside strings.
Result<TreeDifference> diff_trees(const DiffSide& a, const DiffSide& b, const DiffRules& rules,
                                  bool ignore_noise);

}  // namespace save
