#include "save/validate.hpp"

#include <map>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/table.hpp"
#include "operations/validate/files.hpp"
#include "operations/validate/hazards.hpp"
#include "operations/validate/identities.hpp"
#include "project/project_data.hpp"
#include "tree/json/nested_json.hpp"

namespace save {
namespace {

using Status = PackageSectionRestoreStatus;

Finding note(std::string code, const PackageSectionRestoreResult& result, std::string message) {
  return {std::move(code),    Severity::Info,       result.section,        {},
          std::move(message), result.saved_version, result.current_version};
}

void note_migration(const PackageSectionRestoreResult& result, std::vector<Finding>& findings) {
  if (result.status == Status::RestoredAfterMigration) {
    findings.push_back(
        note("needs-migration", result, "loads after migrating from " + result.detail));
  }
}

// A migration never opens a section that has no owner, but damage there is still damage.
Result<void> check_payload(const Model& model, std::size_t index, bool has_project,
                           std::vector<Finding>& findings) {
  const Result<ViewPtr> payload = model.payload(index);
  if (payload) {
    return {};
  }
  if (payload.error().code == ErrorCode::Limit) {
    return model.locate(index, payload.error());
  }
  // A package that the project does not know may keep something other than JSON.
  const Value stored = model.places.empty() ? Value() : model.places[index].payload;
  const bool foreign = has_project && stored && !stored.text().empty() && !may_hold_json(stored);
  findings.push_back(to_finding(std::string(kDamagedPayload),
                                foreign ? Severity::Warning : Severity::Error,
                                model.sections[index].id, payload.error()));
  return {};
}

// Files that migrate between the same two versions share one note.
void note_files(SaveCompatibilityReport& report) {
  std::map<std::string_view, std::pair<const PackageSectionRestoreResult*, std::size_t>>
      by_migration;
  for (const PackageSectionRestoreResult& result : report.sections) {
    if (result.status == Status::RestoredAfterMigration) {
      ++by_migration.try_emplace(result.detail, &result, 0).first->second.second;
    }
  }
  for (const auto& [detail, files] : by_migration) {
    note_migration(*files.first, report.findings);
    if (files.second > 1) {
      report.findings.back().message += ", like " + counted(files.second - 1, "other file");
    }
  }
}

// The many records of one type in a world get one note for each outcome.
void note_sections(const Model& model, const Project& project, SaveCompatibilityReport& report) {
  std::set<std::pair<std::string_view, std::string_view>> noted;
  for (std::size_t i = 0; i < report.sections.size(); ++i) {
    const PackageSectionRestoreResult& result = report.sections[i];
    const std::string& owner =
        model.sections_are_records ? model.sections[i].owner : result.section;
    if (!noted.emplace(owner, result.detail).second) {
      continue;
    }
    note_migration(result, report.findings);
    if (result.status == Status::PreservedNoOwner && !project.file().empty() &&
        result.saved_version) {
      const std::string hint = project.data().package_of(owner) == nullptr
                                   ? suggestion(owner, project.data().owners())
                                   : "";
      report.findings.push_back(note("no-owner", result, result.detail + hint));
    }
  }
}

void add_load_checks(const Model& model, SaveCompatibilityReport& report) {
  std::set<std::string> refused;
  for (Finding& finding : model.check()) {
    if (finding.code == "load-failure") {
      refused.insert(finding.section);
    }
    report.findings.push_back(std::move(finding));
  }
  for (PackageSectionRestoreResult& result : report.sections) {
    result.status = refused.contains(result.section) ? Status::FailedRestore : result.status;
  }
}

}  // namespace

SaveCompatibilityReport report_of_damage(const Error& error) {
  const bool is_unknown =
      std::ranges::count(error.hints, Remedy::DeclareWrappers, &Hint::remedy) > 0;
  return {{{.code = is_unknown ? "unknown-format" : "damaged",
            .severity = Severity::Error,
            .section = error.section,
            .message = error.message,
            .position = error.position,
            .hints = error.hints}},
          {},
          {}};
}

Result<SaveCompatibilityReport> validate(const Document& document, const Project& project,
                                         const MigrateOptions& options) {
  Hazards hazards = find_hazards(document.model(), options.jobs);
  MigrateOptions without_texts = options;
  without_texts.step_texts = StepTexts::None;
  SAVE_TRY(migration, migrate_parsed(document, project, without_texts, hazards.payloads));
  SaveCompatibilityReport report{std::move(migration.findings), std::move(migration.root),
                                 std::move(migration.sections)};
  const Model& model = migration.document ? migration.document->model() : document.model();
  if (report.root) {
    note_migration(*report.root, report.findings);
  }
  model.sections_are_files ? note_files(report) : note_sections(model, project, report);
  const SaveSchemaVersionMap owned = project.versions();
  if (model.sections_are_files) {
    SAVE_CHECK(check_files(document.model(), options.jobs, report.findings));
  }
  const bool has_payloads = !model.version_on_root && !model.sections_are_files;
  for (std::size_t i = 0; has_payloads && i < model.sections.size(); ++i) {
    const bool is_known_to_parse =
        i < hazards.payloads.size() && hazards.payloads[i] == Parsed::Yes &&
        (!report.root || report.root->status != Status::RestoredAfterMigration);
    if (!is_known_to_parse &&
        (!owned.contains(model.sections[i].owner) || !model.sections[i].version)) {
      SAVE_CHECK(check_payload(model, i, !project.file().empty(), report.findings));
    }
  }
  add_load_checks(model, report);
  for (Finding& finding : hazards.findings) {
    report.findings.push_back(std::move(finding));
  }
  if (const auto check_strictly = find_format(model.format)->syntax->check_strictly) {
    for (Finding& finding : check_strictly(document.model().bytes.view())) {
      report.findings.push_back(std::move(finding));
    }
  }
  for (Finding& finding : check_identities(model, project.data())) {
    report.findings.push_back(std::move(finding));
  }
  return report;
}

}  // namespace save
