// A ladder: the steps that take a root or a payload from any older version to the current one.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "base/version_order.hpp"
#include "project/steps/step.hpp"
#include "save/result.hpp"
#include "save/version.hpp"
#include "tree/schema/schema.hpp"

namespace save {

/// Every version that is passed to it must have been read by `order`, as place() does.
struct Ladder {
  /// Reads the version again with `order`, so that it can be compared with the ladder's versions.
  /// Fails if `order` does not accept it.
  Result<Version> place(const Version& any) const;
  /// Whether a save of this version has the current format.
  bool is_current(const Version& saved) const;
  /// The lowest of the versions that the project says have the same format as this one.
  Version format_of(const Version& saved) const;
  /// The schema of this version, or of another with its format. Null if there is none.
  const Schema* schema_of(const Version& any) const;

  /// The rung that a save of this version takes, or null.
  const Rung* rung_from(const Version& from) const;
  /// A rung that starts at any version that `rung` starts at, or null.
  const Rung* rung_overlapping(const Rung& rung) const;
  /// Fails if the way from `from` to `goal` depends on an order of versions that is in doubt.
  Result<void> check_order(const Version& from, const Version& goal) const;
  /// The rungs that lead from `from` to `goal`, or to its format. An error names the gap.
  Result<std::vector<const Rung*>> route(const Version& from, const Version& goal) const;

  std::optional<Version> version;  ///< The current one, or the lowest of them.
  /// No two start at the same version. Each leads to a later version, except between hashes, which
  /// have no order.
  std::vector<Rung> rungs;
  std::map<Version, Schema> schemas;
  std::optional<Version> newest{};  ///< If a range of versions is current, the highest.
  VersionOrder order{};
};

}  // namespace save
