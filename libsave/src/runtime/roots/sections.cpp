#include "runtime/roots/sections.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "operations/migrate/checks.hpp"
#include "operations/migrate/schema_checks.hpp"
#include "project/project_data.hpp"
#include "project/steps/guard_findings.hpp"
#include "project/steps/runner.hpp"
#include "save/containers.hpp"
#include "save/panels.hpp"
#include "save/player_state.hpp"
#include "save/scene.hpp"

namespace save {
namespace {

template <class... Kinds>
bool is_owner_of_kind(const PackageOwner& owner) {
  return ((dynamic_cast<const Kinds*>(&owner) != nullptr) || ...);
}

Ladder allowing_losses(Ladder ladder) {
  for (Rung& rung : ladder.rungs) {
    rung.drops = {*parse_path("**")};
  }
  return ladder;
}

// This is for a save that no step has changed. It is exactly what the game wrote, so refusing it
// would cost the player their progress and fix nothing.
void demote_errors_to_warnings(std::vector<Finding>& findings) {
  for (Finding& finding : findings) {
    finding.severity = std::min(finding.severity, Severity::Warning);
  }
}

// The root's checks see the sections at their current versions too, as they do in savetool.
Result<void> check_whole_save(const Document& root, const Project& project,
                              std::vector<Finding>& findings) {
  SAVE_TRY(package, root_package(project.data(), root.model()));
  if (package.checks.empty()) {
    return {};
  }
  const Result<MigrationReport> whole = migrate(root, project, {.checks = false});
  if (!whole || !whole->document) {
    findings.push_back(
        {.code = std::string(kChecksSkipped),
         .severity = Severity::Warning,
         .message = "the root's checks did not run, as a section cannot be migrated"});
    return {};
  }
  std::vector<Finding> found = check_root(package, root.model(), whole->document->model(), *whole);
  if (whole->results.empty()) {
    demote_errors_to_warnings(found);
  }
  if (const Finding* error = first_error(found)) {
    return fail(ErrorCode::Refused, "{}: root: {} [{}]", root.name(), error->message, error->code);
  }
  findings.insert(findings.end(), found.begin(), found.end());
  return {};
}

void check_section(const Package& package, const Result<ViewPtr>& saved, LadderResult& migrated) {
  std::vector<Finding> found;
  if (saved && migrated.result) {
    CheckRunner().run(package, {migrated.result}, {*saved}, migrated.outcome, found);
    fail_migration(found, migrated.outcome, {&*migrated.replay, 1});
  } else if (saved) {
    CheckRunner().run(package, {*saved}, {}, migrated.outcome, found);
    demote_errors_to_warnings(found);
  }
  migrated.findings.insert(migrated.findings.end(), found.begin(), found.end());
}

}  // namespace

Result<MigrationReport> migrate_root(const Document& root, const Project& project,
                                     std::string_view format) {
  SAVE_CHECK(check_format(root, format));
  SAVE_TRY(goal, current_root_version(project, root));
  MigrateOptions options{.only_targets = true};
  if (goal) {
    options.targets.emplace("root", *goal);
  }
  SAVE_TRY(report, migrate(root, project, options));
  if (!report.document) {
    RestoreReport fatal{.sections = {}, .results = {}, .findings = report.findings};
    std::erase_if(fatal.findings, [](const Finding& finding) {
      return finding.code == "damaged-section" || finding.code == kDuplicateSection;
    });
    if (first_error(fatal.findings) != nullptr) {
      return fail(ErrorCode::Refused, "{}: {}", root.name(), fatal.failures());
    }
    // migrate() gives no document for a save with any error, but its steps have run.
    SAVE_TRY(migrated,
             report.results.empty()
                 ? root
                 : root.model().reread(*report.results.back().steps.back().output_payload));
    report.document = migrated;
  }
  std::ranges::move(report.document->model().check(), std::back_inserter(report.findings));
  SAVE_CHECK(check_whole_save(root, project, report.findings));
  return std::move(report);
}

std::int32_t version_of(const PackageOwner& owner, const Project& project) {
  std::int64_t version = owner.schema_version();
  if (is_owner_of_kind<Scene, ContainerStore, PlayerStateOwner, PanelLayout>(owner)) {
    const Package* package = project.data().package_of(owner.package_id());
    if (package != nullptr && package->ladder.version) {
      version = std::max(version, package->ladder.version->number().value_or(version));
    }
  }
  return std::in_range<std::int32_t>(version) ? static_cast<std::int32_t>(version)
                                              : owner.schema_version();
}

MigratedSection migrate_section(const Document& root, const Section& section,
                                const Project& project, std::int32_t goal, RestoreReport& report) {
  const Model& model = root.model();
  const auto index = static_cast<std::size_t>(&section - model.sections.begin());
  if (!section.version) {
    return {{section.id}, model.payload_text(index)};  // Only the root has a version and steps.
  }
  const Package no_steps;
  const Package* known = project.data().package_of(section.owner);
  const Package& package = known == nullptr ? no_steps : *known;
  const MigrateOptions options;
  const auto run = [&](const Ladder& ladder) {
    return Runner(options).run(ladder,
                               {model, &section, *section.version, goal, package.rules,
                                [&] { return model.payload(index); }, payload_check(ladder)});
  };

  Result<LadderResult> migrated = run(package.ladder);
  std::optional<CapturedSection> original;
  // Whether the loss guard refuses a step depends on the player's values, so a step that passed
  // every test can fail here, where nobody can add `drops`. Keeping the old section loses nothing,
  // and lets the player go on.
  if (migrated && !migrated->findings.empty() && migrated->findings.front().code == kDataLoss) {
    Result<LadderResult> allowed = run(allowing_losses(package.ladder));
    if (allowed && !is_failure(allowed->outcome.status)) {
      original = {unused_section_id(root, section.id + "@v" + section.version->text()),
                  static_cast<std::int32_t>(*section.version->number()),
                  std::string(model.payload_text(index).view())};
      Finding warning = migrated->findings.front();
      warning.severity = Severity::Warning;
      warning.message +=
          ". The step was applied anyway, and later saves keep the old section as " + original->id;
      report.findings.push_back(std::move(warning));
      migrated = std::move(allowed);
    }
  }
  if (!migrated) {
    report.findings.push_back(
        to_finding("restore-failed", Severity::Error, section.id, migrated.error()));
    return {{section.id, PackageSectionRestoreStatus::FailedRestore, migrated.error().message,
             section.version, goal}};
  }
  // Checks are written for the project's version, so they are skipped if the owner's is older.
  if (!package.checks.empty() && !is_failure(migrated->outcome.status) &&
      Version(goal) >= package.ladder.version.value_or(goal)) {
    check_section(package, model.payload(index), *migrated);
  }
  report.findings.insert(report.findings.end(), migrated->findings.begin(),
                         migrated->findings.end());
  if (migrated->replay) {
    report.results.push_back(*migrated->replay);
  }
  return {migrated->outcome,
          migrated->result ? migrated->result->text() : model.payload_text(index),
          std::move(original)};
}

}  // namespace save
