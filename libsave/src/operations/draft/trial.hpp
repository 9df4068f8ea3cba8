// Runs a draft on its own samples.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "save/document.hpp"
#include "save/project.hpp"

namespace save {

struct TrialFailure {
  std::optional<std::string> package_id;  ///< None for the root.
  /// The version that the failed step starts from. If empty, the owner's last step is meant.
  std::optional<Version> from;
  std::string message;
  bool is_listed = false;  ///< It also appears in Trial::differences.
};

struct Trial {
  std::vector<TrialFailure> failures{};
  /// Describes where the migrated earlier saves differ from the shape of the later ones.
  std::vector<std::string> differences{};
};

/// With `runs_on_later`, the later saves have no version yet, so they must survive the steps too.
Result<Trial> try_draft(std::span<const Document> earlier, std::span<const Document> later,
                        const Project& project, bool runs_on_later);

}  // namespace save
