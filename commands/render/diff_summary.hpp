// A diff report in a few sentences.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "render/comparison.hpp"
#include "save/diff.hpp"

namespace savetool {

struct DiffSummary {
  explicit DiffSummary(const save::SaveDiffReport& report);
  /// Sums up the slots of two stores.
  explicit DiffSummary(std::span<const Comparison> comparisons);

  /// The sentences about what was ignored and about the noise. It may be empty.
  std::string left_out() const;
  /// The headline, and left_out() after it.
  std::string paragraph() const;

  bool has_real_changes = false;
  std::string headline;
  std::string ignored;  ///< These two may be empty.
  std::string noise;    ///< It has no full stop.

 private:
  void sum_up(std::span<const save::SaveDiffReport* const> reports);
};

/// A sentence with a space before it, to end a headline with. Empty for no ids.
std::string renumbered_sentence(std::size_t ids);

}  // namespace savetool
