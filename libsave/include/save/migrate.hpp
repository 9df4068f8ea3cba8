// Brings a save up to a project's versions, in memory: the root first, then each section.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "save/bytes.hpp"
#include "save/diff.hpp"
#include "save/document.hpp"
#include "save/export.hpp"
#include "save/finding.hpp"
#include "save/project.hpp"
#include "save/result.hpp"
#include "save/version.hpp"

namespace save {

/// What a load does with a section.
enum class PackageSectionRestoreStatus : std::uint8_t {
  Restored,                ///< Already at its owner's version.
  RestoredAfterMigration,  ///< Older, and every step succeeded.
  PreservedNoOwner,        ///< No package claims it, so it is kept as it is. A success.
  FailedMigration,         ///< Older, with a gap in the ladder or a step that failed.
  FailedNewerThanOwner,    ///< From a later build.
  FailedRestore,           ///< Its owner could not read it.
};

/// The stable spelling used in reports.
SAVE_API std::string_view to_string(PackageSectionRestoreStatus status);
/// True for the three whose names start with Failed.
SAVE_API bool is_failure(PackageSectionRestoreStatus status);

/// The outcome for the root or one section. `detail` is for people.
struct PackageSectionRestoreResult {
  std::string section{};  ///< Empty for the root.
  PackageSectionRestoreStatus status = PackageSectionRestoreStatus::Restored;
  std::string detail{};
  std::optional<Version> saved_version{};
  std::optional<Version> current_version{};
  std::vector<Hint> hints{};  ///< For `detail`, after a failure.
};

/// One step as it ran, with the text that went in and came out.
struct MigrationReplayStep {
  Version from_version;
  Version to_version;
  Bytes input_payload{};
  std::optional<Bytes> output_payload{};  ///< None where the step failed.
  bool success = false;
  double duration_ms = 0;
  std::vector<std::size_t> idle_ops{};  ///< The indexes of the ops that changed nothing.
  /// With MigrateOptions::step_changes: what the step changed, even if it was then refused.
  std::optional<std::vector<Change>> changes{};
  /// With StepTexts::Packed: the output in a form that only JsonReports reads.
  Bytes packed_output{};
};

/// How a report holds the `input_payload` and `output_payload` of its steps.
enum class StepTexts : std::uint8_t {
  Whole,
  /// A large text between two steps is left empty, and kept as its difference from the one before.
  Packed,
  None,  ///< They are left empty.
};

/// The steps that ran on the root or on one section.
struct MigrationReplayResult {
  std::optional<std::string> package_id;  ///< None for the root's ladder.
  Version start_version;
  Version end_version;  ///< The version reached, which after a failure is short of the goal.
  bool success = false;
  std::optional<std::string> error_message{};
  std::vector<MigrationReplayStep> steps{};
  std::string section{};      ///< Empty for the root.
  std::vector<Hint> hints{};  ///< For `error_message`.
};

/// By default, the root and every section are migrated to the project's current versions.
struct MigrateOptions {
  /// Versions to stop at, by owner, with "root" for the root. Others go to the project's version.
  std::map<std::string, Version> targets{};
  bool allow_exec = false;  ///< Without it, a step that would run a program fails.
  bool step_changes = false;
  bool only_targets = false;  ///< Migrate only the owners in `targets`.
  std::size_t jobs = 1;       ///< Threads for a large save's sections, counting the caller's.
  bool checks = true;         ///< Run the project's checks on what is at its current version.
  StepTexts step_texts = StepTexts::Whole;
};

/// The result of migrate(). It owns its data.
struct MigrationReport {
  /// The migrated save. None if anything was refused or failed: there is no partial result.
  std::optional<Document> document;
  /// None for a save with no version on its root.
  std::optional<PackageSectionRestoreResult> root;
  /// Empty if the root failed, since its steps may change what the sections are.
  std::vector<PackageSectionRestoreResult> sections;
  std::vector<MigrationReplayResult> results;
  /// Holds an error for each reason that there is no document.
  std::vector<Finding> findings;

  bool success() const { return document.has_value(); }
};

/// A refused migration is returned as a report. An Error means that it could not be attempted:
/// wrong options, a project that does not suit the format, or a save past a limit. Storage is never
/// touched.
SAVE_API Result<MigrationReport> migrate(const Document& document, const Project& project,
                                         const MigrateOptions& options = {});

/// Two saves that can be compared field by field.
struct SameVersions {
  Document first;
  Document second;
  /// For people: a line for each owner that was migrated in either save.
  std::vector<std::string> climbed;
};

/// For each owner, migrates whichever save is older to the other's version, so that a diff shows
/// only what play changed. Fails if a step that this needs is missing or fails.
SAVE_API Result<SameVersions> to_same_versions(const Document& first, const Document& second,
                                               const Project& project, bool allow_exec = false);

}  // namespace save
