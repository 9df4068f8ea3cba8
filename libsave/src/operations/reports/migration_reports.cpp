// The reports of migrate and init, and the fields that a replay's report shares with them.
#include "base/delta.hpp"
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

void add_steps(ObjectText& report, std::span<const MigrationReplayStep> steps) {
  std::optional<Bytes> unpacked;  // The output of the step before, if that was packed.
  report.add_objects("steps", steps, [&](const MigrationReplayStep& step) {
    const Bytes input = std::exchange(unpacked, std::nullopt).value_or(step.input_payload);
    if (!step.packed_output.empty()) {
      unpacked = with_delta(input.view(), step.packed_output.view());
    }
    report.add("fromVersion", version_json(step.from_version));
    report.add("toVersion", version_json(step.to_version));
    report.add_text("inputPayload", input.view());
    if (step.output_payload) {
      report.add_text("outputPayload", unpacked.value_or(*step.output_payload).view());
    } else {
      report.add("outputPayload", Json());
    }
    report.add("success", step.success);
    report.add("durationMs", step.duration_ms);
    if (step.changes) {
      report.add_list("changes", *step.changes, change_json);
    }
  });
}

void add_result(ObjectText& report, const MigrationReplayResult& result, const Advice& advice) {
  report.add(Json{{"packageId", text_or_null(result.package_id)},
                  {"section", text_unless_empty(result.section)},
                  {"startVersion", version_json(result.start_version)},
                  {"endVersion", version_json(result.end_version)},
                  {"success", result.success}});
  report.add("errorMessage", result.error_message
                                 ? message_json(*result.error_message, result.hints, advice)
                                 : Json());
  add_steps(report, result.steps);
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
  report.add_objects("results", migration.results,
                     [&](const auto& result) { add_result(report, result, advice); });
  add_findings(report, migration.findings, advice);
}

}  // namespace reports

std::string JsonReports::migrate(std::string_view location, const MigrationReport& report,
                                 const std::optional<Written>& written,
                                 const Error* failure) const {
  std::string whole;
  migrate(location, report, written, failure, [&](std::string_view piece) { whole += piece; });
  return whole;
}

void JsonReports::migrate(std::string_view location, const MigrationReport& report,
                          const std::optional<Written>& written, const Error* failure,
                          const Sink& sink) const {
  using namespace reports;
  ObjectText object = report_for(location);
  object.drain_into(sink);
  object.add("success", failure == nullptr);
  add_migration(object, report, advice_);
  add_written(object, written);
  if (failure != nullptr) {
    object.add("error", error_json(*failure, advice_));
  }
  sink(object.finish());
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
