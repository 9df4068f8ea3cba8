#include "operations/migrate/checks.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"

namespace save {
namespace {

bool was_migrated(const PackageSectionRestoreResult& outcome) {
  return outcome.status == PackageSectionRestoreStatus::RestoredAfterMigration;
}

Finding check_finding(std::string_view code, Severity severity,
                      const PackageSectionRestoreResult& outcome, std::string message) {
  return {std::string(code),      severity,
          outcome.section,        {},
          std::move(message),     outcome.saved_version,
          outcome.current_version};
}

class SectionChecks {
 public:
  SectionChecks(const MigrationStages& stages, const ProjectData& project, MigrationReport& report)
      : stages_(stages), project_(project), report_(report) {}

  void run() {
    const Model& model = stages_.migrated;
    for (std::size_t i = 0; i < std::min(model.sections.size(), report_.sections.size()); ++i) {
      const std::string& owner = model.sections[i].owner;
      std::vector<Finding> findings;
      // A file gets the checks of every package whose key matches it, just as a diff uses the rules
      // of each.
      for (const KeyedPackage& keyed :
           model.sections_are_files
               ? project_.packages_of(owner)
               : std::vector{KeyedPackage{&owner, project_.package_of(owner)}}) {
        if (keyed.package != nullptr && !keyed.package->checks.empty()) {
          check(i, keyed, findings);
        }
      }
      fail_migration(findings, report_.sections[i], report_.results);
      report_.findings.insert(report_.findings.end(), findings.begin(), findings.end());
    }
  }

 private:
  Result<ViewPtr> before(std::size_t index) const {
    if (was_migrated(report_.sections[index])) {
      return stages_.after_root.payload(index);
    }
    if (stages_.saved.version_on_root && report_.root && was_migrated(*report_.root)) {
      if (const auto earlier = stages_.saved.section_index(report_.sections[index].section)) {
        return stages_.saved.payload(*earlier);
      }
    }
    return ViewPtr();
  }

  void check(std::size_t index, const KeyedPackage& keyed, std::vector<Finding>& findings) {
    const PackageSectionRestoreResult& outcome = report_.sections[index];
    const Result<ViewPtr> now = stages_.migrated.payload(index);
    if (!now && now.error().code == ErrorCode::Unavailable && *keyed.key != outcome.section) {
      return;  // A glob also matches pictures and logs.
    }
    if (const Result<ViewPtr> earlier = now ? before(index) : now) {
      runner_.run(*keyed.package, {*now}, {*earlier}, outcome, findings);
    } else {
      findings.push_back(check_finding(kCheckFailed, Severity::Error, outcome,
                                       "it cannot be checked: " + earlier.error().message));
    }
  }

  CheckRunner runner_;
  const MigrationStages& stages_;
  const ProjectData& project_;
  MigrationReport& report_;
};

}  // namespace

void CheckRunner::run(const Package& package, const lua::Subject& now, const lua::Subject& before,
                      const PackageSectionRestoreResult& outcome, std::vector<Finding>& findings) {
  for (const auto& check : package.checks) {
    std::vector<std::string> printed;
    const auto known = exhausted_.find(check.get());
    const Result<void> passed = known == exhausted_.end()
                                    ? check->run(now, before, printed)
                                    : within("on an earlier section", known->second);
    for (const std::string& line : printed) {
      findings.push_back(
          check_finding("check-output", Severity::Info, outcome, "a check printed: " + line));
    }
    if (passed) {
      continue;
    }
    if (passed.error().code == ErrorCode::Limit) {
      exhausted_.emplace(check.get(), passed.error());
    }
    findings.push_back(
        check_finding(kCheckFailed, Severity::Error, outcome,
                      (before.view ? "after the migration, a check failed: " : "a check failed: ") +
                          passed.error().message));
  }
}

void fail_migration(std::span<const Finding> findings, PackageSectionRestoreResult& outcome,
                    std::span<MigrationReplayResult> results) {
  const Finding* error = first_error(findings);
  if (error == nullptr || !was_migrated(outcome)) {
    return;
  }
  outcome.status = PackageSectionRestoreStatus::FailedMigration;
  outcome.detail = error->message;
  const auto result = std::ranges::find(results, outcome.section, &MigrationReplayResult::section);
  if (result != results.end()) {
    result->success = false;
    result->error_message = error->message;
  }
}

std::vector<Finding> check_root(const Package& root, const Model& saved, const Model& migrated,
                                const MigrationReport& report) {
  std::vector<Finding> findings;
  CheckRunner().run(root, lua::Subject::root_of(migrated),
                    report.results.empty() ? lua::Subject() : lua::Subject::root_of(saved),
                    report.root.value_or(PackageSectionRestoreResult()), findings);
  return findings;
}

void check_migration(const MigrationStages& stages, const ProjectData& project, const Package& root,
                     MigrationReport& report) {
  if (std::ranges::any_of(project.packages,
                          [](const auto& entry) { return !entry.second.checks.empty(); })) {
    SectionChecks(stages, project, report).run();
  }
  const std::vector<Finding> findings = check_root(root, stages.saved, stages.migrated, report);
  if (report.root) {
    fail_migration(findings, *report.root, report.results);
  }
  report.findings.insert(report.findings.end(), findings.begin(), findings.end());
}

}  // namespace save
