#include "render/json.hpp"
#include "render/status_text.hpp"
#include "render/world_text.hpp"

#include "render/json_parts.hpp"

namespace savetool {
namespace {

Json error_object(const save::Error& error) {
  Json object{{"code", to_string(error.code)},
              {"message", text(error.message)},
              {"section", text_unless_empty(error.section)},
              {"storage", error.storage == save::StorageState::Unchanged ? "unchanged"
                          : error.storage == save::StorageState::Changed ? "changed"
                                                                         : "unknown"}};
  add_position(object, error.position);
  return object;
}

Json status_json(const save::PackageSectionRestoreResult& result) {
  return {{"section", text_unless_empty(result.section)},
          {"status", to_string(result.status)},
          {"detail", text(result.detail)},
          {"savedVersion", version_json(result.saved_version)},
          {"currentVersion", version_json(result.current_version)}};
}

Json step_json(const save::MigrationReplayStep& step) {
  Json object{{"fromVersion", version_json(step.from_version)},
              {"toVersion", version_json(step.to_version)},
              {"inputPayload", text(step.input_payload.view())},
              {"outputPayload", text_or_null(step.output_payload)},
              {"success", step.success},
              {"durationMs", step.duration_ms}};
  if (step.changes) {
    object["changes"] = array_of(*step.changes, change_json);
  }
  return object;
}

Json result_json(const save::MigrationReplayResult& result) {
  return {{"packageId", text_or_null(result.package_id)},
          {"section", text_unless_empty(result.section)},
          {"startVersion", version_json(result.start_version)},
          {"endVersion", version_json(result.end_version)},
          {"success", result.success},
          {"errorMessage", text_or_null(result.error_message)},
          {"steps", array_of(result.steps, step_json)}};
}

Json migration_object(std::string_view location, const save::MigrationReport& report,
                      bool success) {
  Json object = report_for(location);
  object["success"] = success;
  object["root"] = report.root ? status_json(*report.root) : Json();
  object["sections"] = array_of(report.sections, status_json);
  object["results"] = array_of(report.results, result_json);
  object["findings"] = array_of(report.findings, finding_json);
  return object;
}

void add_world(Json& report, const save::World& world) {
  report["checkpointTick"] = world.checkpoint_tick;
  report["tick"] = world.tick;
  report["segments"] = array_of(world.segments, [](const save::LogSegment& segment) {
    return Json{{"part", segment.part},
                {"bytes", segment.bytes},
                {"records", segment.records},
                {"applied", segment.applied},
                {"tornBytes", segment.torn_bytes},
                {"merged", segment.merged}};
  });
}

void add_written(Json& report, const std::optional<Written>& written) {
  report["destination"] = written ? text(written->location) : Json();
  report["outcome"] = written ? Json(to_string(written->outcome)) : Json();
}

}  // namespace

std::string error_json(std::string_view location, const save::Error& error,
                       std::string_view verdict) {
  Json report = report_for(location);
  if (!verdict.empty()) {
    report[std::string(verdict)] = false;
  }
  report["error"] = error_object(error);
  return line_of(report);
}

std::string inspect_json(const save::Document& document,
                         const save::SaveCompatibilityReport& report, bool has_project,
                         const Outline& outline) {
  Json object = report_for(document.name());
  object["format"] = document.format();
  object["version"] = version_json(report.root ? report.root->saved_version : document.version());
  object["bytes"] = document.bytes().size();
  object["wrappers"] = document.wrappers();
  object["status"] = report.root ? Json(to_string(report.root->status)) : Json();
  object["findings"] = array_of(report.findings, finding_json);
  object["companions"] = array_of(document.bundle().companions(), text);
  if (document.world()) {
    add_world(object, *document.world());
    object["entities"] = count_entities(document);
    object["types"] = array_of(count_types(document), [](const TypeCount& type) {
      return Json{{"type", text(type.first->owner)},
                  {"kind", type.first->note},
                  {"version", version_json(type.first->version)},
                  {"count", type.count},
                  {"bytes", type.bytes}};
    });
  }
  if (!outline.tree.empty()) {
    std::vector<TreeLine> nodes = outline.tree;
    std::erase_if(nodes, [](const TreeLine& line) { return line.gist.empty(); });
    object["tree"] = array_of(nodes, [](const TreeLine& line) {
      return Json{{"section", text_unless_empty(line.section)},
                  {"path", text(line.path)},
                  {"depth", line.depth},
                  {"bytes", line.bytes}};
    });
  }
  if (!outline.sizes.empty()) {
    object["sizes"] = array_of(outline.sizes, [](const PathSize& size) {
      return Json{{"owner", text_unless_empty(size.owner)},
                  {"path", text(size.pattern)},
                  {"count", size.count},
                  {"bytes", size.bytes}};
    });
  }
  const StatusIndex statuses(report, has_project);
  Json& sections = object["sections"] = Json::array();
  for (const save::Section& section : document.sections()) {
    const auto* result = statuses.find(section.id);
    sections.push_back({{"section", text(section.id)},
                        {"owner", text(section.owner)},
                        {"version", version_json(section.version)},
                        {"bytes", document.payload_size(section)},
                        {"status", result != nullptr ? Json(to_string(result->status)) : Json()}});
  }
  return line_of(object);
}

std::string validate_json(std::string_view location, const save::SaveCompatibilityReport& report) {
  Json object = report_for(location);
  object["valid"] = report.valid();
  object["findings"] = array_of(report.findings, finding_json);
  return line_of(object);
}

std::string migrate_json(std::string_view location, const save::MigrationReport& report,
                         const std::optional<Written>& written,
                         const std::optional<save::Error>& error) {
  Json object = migration_object(location, report, !error);
  add_written(object, written);
  if (error) {
    object["error"] = error_object(*error);
  }
  return line_of(object);
}

std::string replay_json(const save::FixtureReport& report) {
  Json object = migration_object(report.file, report.migration, !report.failure);
  object["pinned"] = report.pinned;
  object["expectedRefusal"] = text_or_null(report.expected_refusal);
  object["blessed"] = array_of(report.blessed, [](const save::Blessing& blessing) {
    return Json{{"file", text(blessing.file)},
                {"outcome", blessing.created ? "created" : "replaced"},
                {"difference", blessing.difference ? diff_object(*blessing.difference) : Json()}};
  });
  if (report.failure) {
    object["error"] = {{"code", "replay-failed"}, {"message", text(*report.failure)}};
  }
  if (report.difference) {
    object["difference"] = diff_object(*report.difference);
  }
  return line_of(object);
}

std::string report_document(bool success, std::span<const std::string> saves,
                            std::string_view more_members) {
  std::string document =
      R"({"reportVersion":1,"success":)" + Json(success).dump() + R"(,"saves":[)";
  for (const std::string& line : saves) {
    document += (&line == saves.data() ? "\n" : ",\n") + line;
  }
  return document + "\n]" + std::string(more_members) + "}\n";
}

std::string coverage_members(std::span<const save::Unexercised> unexercised,
                             std::span<const std::string> orphans) {
  const Json steps = array_of(unexercised, [](const save::Unexercised& each) {
    return Json{{"packageId", text_or_null(each.package_id)},
                {"fromVersion", version_json(each.from_version)},
                {"toVersion", version_json(each.to_version)},
                {"op", text_unless_empty(each.op)}};
  });
  return R"(,"coverage":)" +
         line_of({{"unexercised", steps}, {"orphans", array_of(orphans, text)}});
}

std::string init_json(const Written& written, std::size_t samples,
                      std::span<const std::string> notes) {
  Json report = report_for(written.location);
  report["success"] = true;
  report["outcome"] = to_string(written.outcome);
  report["samples"] = samples;
  report["notes"] = array_of(notes, text);
  return line_of(report);
}

std::string get_json(std::string_view location, std::span<const save::FoundValue> values) {
  Json report = report_for(location);
  report["values"] = array_of(values, [](const save::FoundValue& found) {
    return Json{{"path", text(found.path)}, {"value", text(found.json)}};
  });
  return line_of(report);
}

std::string set_json(std::string_view location, std::span<const save::Assignment> assignments,
                     const std::optional<Written>& written) {
  Json report = report_for(location);
  report["success"] = true;
  report["changes"] = array_of(assignments, [](const save::Assignment& assignment) {
    return Json{{"path", text(assignment.path)},
                {"oldValue", text_or_null(assignment.old_value)},
                {"newValue", text(assignment.new_value)}};
  });
  add_written(report, written);
  return line_of(report);
}

std::string convert_json(std::string_view location, const Written& written,
                         const save::Bundle& bundle, bool moved) {
  Json report = report_for(location);
  report["success"] = true;
  add_written(report, written);
  report["bytes"] = bundle.size();
  report["companions"] = array_of(bundle.companions(), text);
  report["moved"] = moved;
  return line_of(report);
}

std::string wipe_json(std::string_view location, std::span<const std::string> items, bool deleted) {
  Json report = report_for(location);
  report["deleted"] = deleted;
  report["items"] = array_of(items, text);
  return line_of(report);
}

std::string compact_json(std::string_view location, const save::wyrd::Compaction& compaction,
                         const std::optional<Written>& written) {
  Json report = report_for(location);
  report["success"] = true;
  add_world(report, compaction.world);
  report["findings"] = array_of(compaction.findings, finding_json);
  add_written(report, written);
  return line_of(report);
}

std::string repair_json(const save::Repair& repair, const std::optional<Written>& written) {
  Json report = report_for(repair.document.name());
  report["success"] = true;
  report["fixes"] = array_of(repair.fixes, text);
  report["gone"] = array_of(repair.gone, text);
  report["doubts"] = array_of(repair.doubts, text);
  add_written(report, written);
  return line_of(report);
}

std::string retire_json(const Written& written, std::span<const std::string> ids) {
  Json report = report_for(written.location);
  report["success"] = true;
  report["retired"] = array_of(ids, text);
  report["outcome"] = to_string(written.outcome);
  return line_of(report);
}

std::string backend_json(const save::SaveBackendProvider& provider,
                         std::string_view unavailable_reason) {
  return line_of({{"reportVersion", 1},
                  {"id", provider.id},
                  {"scheme", provider.scheme},
                  {"available", unavailable_reason.empty()},
                  {"reason", text_unless_empty(unavailable_reason)},
                  {"options", provider.options}});
}

std::string restore_json(std::string_view location) {
  Json report = report_for(location);
  report["success"] = true;
  return line_of(report);
}

}  // namespace savetool
