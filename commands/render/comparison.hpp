// Two saves, or the two sides of one slot of two stores, and how they differ.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "render/diff_layout.hpp"
#include "save/diff.hpp"

namespace savetool {

struct Comparison {
  /// What to say of a slot that only one store has, or that could not be compared. Otherwise empty.
  std::string verdict() const {
    return !failure.empty() ? failure
           : !before        ? "only in the second store"
           : !after         ? "only in the first store"
                            : "";
  }
  bool differs() const { return !verdict().empty() || report.has_changes(); }

  std::string slot{};  ///< Empty for two single saves.
  std::optional<std::string> before{};
  std::optional<std::string> after{};
  save::SaveDiffReport report{};
  std::string failure{};
  std::string patch{};  ///< Set only for an output that needs it.
};

/// All that one run of diff compared.
struct Comparisons {
  std::string before;
  std::string after;
  std::span<const Comparison> all;
  std::string headline;  ///< For two stores; otherwise empty.
};

std::string markdown_of(const Comparisons& comparisons, DiffStyle style);
std::string html_of(const Comparisons& comparisons, DiffStyle style);

}  // namespace savetool
