// Climbs one ladder in memory. Roots and sections both go through here.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/part.hpp"
#include "migrate/ladder.hpp"
#include "save/migrate.hpp"

namespace save {

struct Climber {
  const Section* section;  ///< Null for the root.
  Version saved;
  Version goal;
  /// Parses what is to be climbed. Not called if the versions alone refuse it.
  std::function<Result<PartPtr>()> load;
  /// Writes a new version into a part that holds its own. May be empty.
  std::function<Result<PartPtr>(PartPtr, const Version&)> stamp{};
};

struct Climb {
  PackageSectionRestoreResult outcome;
  PartPtr result{};  ///< Set only for RestoredAfterMigration.
  std::optional<MigrationReplayResult> replay{};
  std::optional<Finding> problem{};  ///< Set for each failure.
};

/// Fails only for a save past a limit; all else is an outcome.
Result<Climb> climb(const Ladder& ladder, const Climber& climber);

}  // namespace save
