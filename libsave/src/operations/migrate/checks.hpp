// Runs a project's checks on a save that is at its current versions.
#pragma once

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "project/lua/query.hpp"
#include "project/project_data.hpp"
#include "save/migrate.hpp"

namespace save {

inline constexpr std::string_view kCheckFailed = "check-failed";
inline constexpr std::string_view kChecksSkipped = "checks-skipped";

/// Runs the checks of one save.
class CheckRunner {
 public:
  /// Adds an error for each of the package's checks that fails, and a note for each line that a
  /// check prints. `outcome` identifies the root or section that `now` belongs to.
  void run(const Package& package, const lua::Subject& now, const lua::Subject& before,
           const PackageSectionRestoreResult& outcome, std::vector<Finding>& findings);

 private:
  // A check that exceeded a limit is not run again. Otherwise it could time out once for each of a
  // world's many records.
  std::map<const lua::Check*, Error> exhausted_;
};

/// The findings of the root's checks. `report` is that of the migration from `saved`.
std::vector<Finding> check_root(const Package& root, const Model& saved, const Model& migrated,
                                const MigrationReport& report);

/// Marks a migration as failed by the first error among `findings`, if there is one.
void fail_migration(std::span<const Finding> findings, PackageSectionRestoreResult& outcome,
                    std::span<MigrationReplayResult> results);

/// One save on its way through a migration.
struct MigrationStages {
  const Model& saved;
  const Model& after_root;
  const Model& migrated;
};

/// Adds the findings of every check to the report of a migration that has succeeded so far.
void check_migration(const MigrationStages& stages, const ProjectData& project, const Package& root,
                     MigrationReport& report);

}  // namespace save
