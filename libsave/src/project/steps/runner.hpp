// Runs the steps of a ladder in memory, for a root or for a section.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "project/steps/ladder.hpp"
#include "project/steps/schema_guard.hpp"
#include "save/migrate.hpp"
#include "tree/compare/rules.hpp"
#include "tree/value/view.hpp"

namespace save {

struct LadderInput {
  const Model& model;
  const Section* section;  ///< Null for the root.
  Version saved;
  Version goal;
  const DiffRules& rules;  ///< Its keys, for showing a step's changes.
  /// Parses the root or payload. It is not called if the versions alone rule out a migration.
  std::function<Result<ViewPtr>()> load;
  SchemaCheck check;
  /// The path at which each step's new version is written, or empty if the view does not store its
  /// version. A step may drop the value there.
  Path version_path{};
};

struct LadderResult {
  PackageSectionRestoreResult outcome;
  ViewPtr result{};  ///< Set only for RestoredAfterMigration.
  std::optional<MigrationReplayResult> replay{};
  std::vector<Finding> findings{};  ///< With an error for each failure.
};

/// Fills in the losses of a step that has run and does not know its own. The value at
/// `version_path` may be lost.
Result<void> complete_losses(const ViewPtr& input, const ViewPtr& output, StepCall& call,
                             const Path& version_path = {});

/// Runs the ladders of one save. Several threads may use it at once.
class Runner {
 public:
  explicit Runner(const MigrateOptions& options) : options_(options) {}

  /// Fails only for a save that is past a limit. Any other failure is in the result.
  Result<LadderResult> run(const Ladder& ladder, const LadderInput& input);

 private:
  class LadderRun;

  const MigrateOptions& options_;
  std::mutex mutex_;
  // A step that exceeded a limit is not run again. Otherwise it could time out once for each of a
  // world's many records.
  std::map<const Step*, Error> exhausted_;
};

}  // namespace save
