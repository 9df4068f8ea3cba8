// A diff report in a few sentences.
#pragma once

#include <cstddef>
#include <string>

#include "save/diff.hpp"

namespace savetool {

struct DiffSummary {
  explicit DiffSummary(const save::SaveDiffReport& report);

  bool has_real_changes;
  std::string headline;
  std::string ignored;  ///< These two may be empty.
  std::string noise;    ///< It has no full stop.
};

/// A sentence with a space before it, to end a headline with. Empty for no ids.
std::string renumbered_sentence(std::size_t ids);

}  // namespace savetool
