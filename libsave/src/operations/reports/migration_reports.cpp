// The reports of migrate and init, and the fields that a replay's report shares with them.
#include "operations/reports/fields.hpp"

namespace save {
namespace reports {
namespace {

Json status_json(const PackageSectionRestoreResult& result, const Advice& advice) {
  return {{"section", text_unless_empty(result.section)},
          {"status", to_string(result.status)},
          {"detail", message_json(result.detail, result.hints, advice)},
          {"savedVersion", version_json(result.saved_version)},
          {"currentVersion", version_json(result.current_version)}};
}

ObjectText step_text(const MigrationReplayStep& step) {
  ObjectText object(Json{{"fromVersion", version_json(step.from_version)},
                         {"toVersion", version_json(step.to_version)}});
  object.add("inputPayload", text(step.input_payload.view()));
  object.add("outputPayload", text_or_null(step.output_payload));
  object.add("success", step.success);
  object.add("durationMs", step.duration_ms);
  if (step.changes) {
    object.add_list("changes", *step.changes, change_json);
  }
  return object;
}

ObjectText result_text(const MigrationReplayResult& result, const Advice& advice) {
  ObjectText object(Json{{"packageId", text_or_null(result.package_id)},
                         {"section", text_unless_empty(result.section)},
                         {"startVersion", version_json(result.start_version)},
                         {"endVersion", version_json(result.end_version)},
                         {"success", result.success}});
  object.add("errorMessage", result.error_message
                                 ? message_json(*result.error_message, result.hints, advice)
                                 : Json());
  object.add_list("steps", result.steps, step_text);
  return object;
}

void add_notes(ObjectText& report, const ProjectDraft& draft, const Advice& advice) {
  std::size_t index = 0;
  report.add_list("notes", draft.notes, [&](const std::string& note) {
    const auto hint = draft.hints.find(index++);
    return hint == draft.hints.end() ? text(note) : message_json(note, {&hint->second, 1}, advice);
  });
}

ObjectText drafted_step_text(const DraftedStep& step) {
  ObjectText object(Json{{"packageId", text_or_null(step.package_id)},
                         {"fromVersion", version_json(step.from_version)},
                         {"toVersion", version_json(step.to_version)}});
  object.add_list("ops", step.ops, [](const DraftedOp& op) {
    return Json{{"json", text(op.json)},
                {"summary", text(op.summary)},
                {"evidence", text(op.evidence)},
                {"candidate", op.is_candidate}};
  });
  object.add_list("todo", step.todo, text);
  return object;
}

}  // namespace

void add_migration(ObjectText& report, const MigrationReport& migration, const Advice& advice) {
  report.add("root", migration.root ? status_json(*migration.root, advice) : Json());
  report.add_list("sections", migration.sections,
                  [&](const auto& section) { return status_json(section, advice); });
  report.add_list("results", migration.results,
                  [&](const auto& result) { return result_text(result, advice); });
  add_findings(report, migration.findings, advice);
}

}  // namespace reports

std::string JsonReports::migrate(std::string_view location, const MigrationReport& report,
                                 const std::optional<Written>& written,
                                 const Error* failure) const {
  using namespace reports;
  ObjectText object = report_for(location);
  object.add("success", failure == nullptr);
  add_migration(object, report, advice_);
  add_written(object, written);
  if (failure != nullptr) {
    object.add("error", error_json(*failure, advice_));
  }
  return object.finish();
}

std::string JsonReports::init(const ProjectDraft& draft, std::size_t samples,
                              const Written& written) const {
  using namespace reports;
  ObjectText report = success_for(written.location);
  report.add("outcome", to_string(written.outcome));
  report.add("samples", samples);
  add_notes(report, draft, advice_);
  return report.finish();
}

std::string JsonReports::draft(const StepsDraft& draft, const Written& written) const {
  using namespace reports;
  ObjectText report = success_for(written.location);
  report.add("outcome", to_string(written.outcome));
  report.add_list("steps", draft.steps, drafted_step_text);
  report.add_list("differences", draft.differences, text);
  add_notes(report, draft.project, advice_);
  return report.finish();
}

}  // namespace save
