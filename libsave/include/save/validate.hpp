// Checks whether this build of a game can load a save.
#pragma once

#include <optional>
#include <vector>

#include "save/document.hpp"
#include "save/export.hpp"
#include "save/finding.hpp"
#include "save/migrate.hpp"
#include "save/project.hpp"
#include "save/result.hpp"

namespace save {

/// The result of validate(). It owns its data.
struct SaveCompatibilityReport {
  std::vector<Finding> findings;
  /// What a load would do, as in MigrationReport.
  std::optional<PackageSectionRestoreResult> root;
  std::vector<PackageSectionRestoreResult> sections;

  bool valid() const { return first_error(findings) == nullptr; }
};

/// Parses every payload, runs every step in memory, and checks the result against what the game's
/// own load needs and the project's schemas and identity rules. Fails only where migrate() does.
SAVE_API Result<SaveCompatibilityReport> validate(const Document& document, const Project& project,
                                                  const MigrateOptions& options = {});

/// The report for a save that could not be parsed, from that error, whose code is Damaged.
SAVE_API SaveCompatibilityReport report_of_damage(const Error& error);

}  // namespace save
