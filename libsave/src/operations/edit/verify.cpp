// An edit must not add a schema violation or stop a save from migrating. The parts that it changed
// must also pass their checks, even if they failed before, because a check stops at its first
// failure and could hide a new one. Checks are written for the current versions, so an older save
// is migrated before they run.
#include "operations/edit/verify.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "operations/migrate/checks.hpp"
#include "operations/migrate/schema_checks.hpp"
#include "project/steps/guard_findings.hpp"

namespace save {
namespace {

using SectionIds = std::set<std::string>;

const Finding* first_obstacle(const MigrationReport& report) {
  const auto found = std::ranges::find_if(report.findings, [](const Finding& finding) {
    return finding.severity == Severity::Error && finding.code != kCheckFailed;
  });
  return found == report.findings.end() ? nullptr : &*found;
}

// The violations of the root and the changed sections, each at the version that `report` found.
Result<Violations> violations_in(const Model& model, const ProjectData& project,
                                 const MigrationReport& report, const SectionIds& changed) {
  Violations all;
  if (const auto& version = report.root ? report.root->saved_version : model.version) {
    SAVE_TRY(root, root_package(project, model));
    SAVE_TRY(found, root_check(model, root.ladder, project)(model.root, *version));
    all = found.value_or(Violations());
  }
  for (std::size_t i = 0; i < model.sections.size(); ++i) {
    const Section& section = model.sections[i];
    if (!changed.contains(section.id)) {
      continue;
    }
    const Package* package = project.package_of(section.owner);
    std::optional<Version> version = section.version;
    if (model.sections_are_files) {
      SAVE_TRY(keyed, project.ladder_of_file(section.id));
      const auto file =
          std::ranges::find(report.sections, section.id, &PackageSectionRestoreResult::section);
      package = keyed ? keyed->package : nullptr;
      version = file == report.sections.end() ? std::nullopt : file->saved_version;
    }
    if (package == nullptr || !version || package->ladder.schemas.empty()) {
      continue;
    }
    const Result<ViewPtr> payload = model.payload(i);
    SAVE_TRY(found, payload ? payload_check(package->ladder)(*payload, *version)
                            : std::optional<Violations>());
    for (Violation& violation : found.value_or(Violations())) {
      violation.section = section.id;
      all.push_back(std::move(violation));
    }
  }
  return all;
}

Result<Violations> added_violations(const Model& before, const Model& after,
                                    const ProjectData& project, const MigrationReport& report,
                                    const SectionIds& changed) {
  SAVE_TRY(now, violations_in(after, project, report, changed));
  if (now.empty()) {
    return Violations();
  }
  SAVE_TRY(earlier, violations_in(before, project, report, changed));
  SchemaGuard guard([&](const ViewPtr& view, const Version& /*version*/) {
    return std::optional(view == before.root ? earlier : now);
  });
  SAVE_CHECK(guard.start(before.root, 0));
  return guard.added(before.root, after.root, 0);
}

}  // namespace

Result<std::vector<Finding>> verify_edit(const Document& before, const Document& after,
                                         const SaveDiffReport& changes, const Project& project,
                                         bool allow_exec) {
  SectionIds changed;
  for (const SaveDiffEntry& entry : changes.entries) {
    if (entry.section && entry.operation != SaveDiffOperation::Unchanged) {
      changed.insert(*entry.section);
    }
  }
  SAVE_TRY(report, migrate(after, project, {.allow_exec = allow_exec}));
  SAVE_TRY(added, added_violations(before.model(), after.model(), project.data(), report, changed));
  std::vector<Finding> findings = schema_findings(added, Severity::Error);
  for (Finding& finding : findings) {
    finding.message = "the edit does not match the schema: " + finding.message;
  }
  if (const Finding* obstacle = first_obstacle(report)) {
    SAVE_TRY(earlier, migrate(before, project, {.allow_exec = allow_exec, .checks = false}));
    Finding finding = *obstacle;
    if (earlier.document) {
      finding.message = "the edited save could not be loaded: " + finding.message;
    } else {
      finding.code = kChecksSkipped;
      finding.severity = Severity::Warning;
      finding.message =
          "no check ran, because the save cannot be loaded with or without the edit: " +
          finding.message;
    }
    findings.push_back(std::move(finding));
  }
  // A step of the root may have moved what the edit changed into any section.
  const bool all_count =
      report.root && report.root->saved_version &&
      std::ranges::count(report.results, "", &MigrationReplayResult::section) > 0;
  for (Finding& finding : report.findings) {
    if (finding.code != kCheckFailed) {
      continue;
    }
    if (all_count || finding.section.empty() || changed.contains(finding.section)) {
      finding.message = "with the edit, " + finding.message;
    } else {
      finding.severity = Severity::Warning;
    }
    findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace save
