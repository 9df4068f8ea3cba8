// A ladder: the steps that take a root or a payload from any older version to the current one.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/part.hpp"
#include "save/result.hpp"
#include "save/version.hpp"

namespace save {

class Step {
 public:
  Step() = default;
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;
  virtual ~Step() = default;

  /// The same input always gives the same bytes.
  virtual Result<PartPtr> apply(PartPtr input) const = 0;
};

struct Rung {
  Version from;
  Version to;
  std::shared_ptr<const Step> step;
};

struct Ladder {
  /// The rung that starts at `from`, or null.
  const Rung* rung_from(const Version& from) const;
  /// The rungs that lead from `from` to `goal`. An error names the gap.
  Result<std::vector<const Rung*>> plan(const Version& from, const Version& goal) const;

  std::optional<Version> version;  ///< The current one.
  std::vector<Rung> rungs;         ///< No two start at one version. Each goes up, but for hashes.
};

}  // namespace save
