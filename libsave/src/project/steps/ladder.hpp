// A ladder: the steps that take a root or a payload from any older version to the current one.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "project/steps/step.hpp"
#include "save/result.hpp"
#include "save/version.hpp"
#include "tree/schema/schema.hpp"

namespace save {

struct Ladder {
  /// The rung that starts at `from`, or null.
  const Rung* rung_from(const Version& from) const;
  /// The rungs that lead from `from` to `goal`. An error names the gap.
  Result<std::vector<const Rung*>> route(const Version& from, const Version& goal) const;

  std::optional<Version> version;  ///< The current one.
  std::vector<Rung> rungs;         ///< No two start at one version. Each goes up, but for hashes.
  std::map<Version, Schema> schemas;
};

}  // namespace save
