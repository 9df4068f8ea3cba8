// The JSON reports of diff and log.
#include "render/json.hpp"
#include "render/json_parts.hpp"

namespace savetool {
namespace {

Json entry_json(const save::SaveDiffEntry& entry) {
  Json object{{"operation", to_string(entry.operation)},
              {"path", text(entry.path)},
              {"section", text_or_null(entry.section)},
              {"oldVersion", version_json(entry.old_version)},
              {"newVersion", version_json(entry.new_version)},
              {"changes", array_of(entry.changes, change_json)}};
  object["matches"] = array_of(entry.matches, [](const save::ListMatch& match) {
    return Json{{"path", text(match.path)}, {"key", text(match.key)}, {"inferred", match.inferred}};
  });
  if (!entry.entity.empty()) {
    object["entity"] = entry.entity;
  }
  if (entry.old_section) {
    object["oldSection"] = text(*entry.old_section);
  }
  if (entry.old_value) {
    object["oldValue"] = text_or_null(entry.old_value);
  }
  if (entry.new_value) {
    object["newValue"] = text_or_null(entry.new_value);
  }
  return object;
}

}  // namespace

Json change_json(const save::Change& change) {
  Json object{{"operation", to_string(change.operation)},
              {"path", text(change.path)},
              {"oldValue", text_or_null(change.old_value)},
              {"newValue", text_or_null(change.new_value)},
              {"noise", change.noise ? Json(to_string(*change.noise)) : Json()}};
  if (!change.old_label.empty() || !change.new_label.empty()) {
    object["oldLabel"] = text_unless_empty(change.old_label);
    object["newLabel"] = text_unless_empty(change.new_label);
  }
  if (!change.old_value && !change.new_value) {
    object["detail"] = text(change.summary);
  }
  if (change.moved_from) {
    object["movedFrom"] = text(*change.moved_from);
  }
  return object;
}

Json diff_object(const save::SaveDiffReport& report) {
  return {{"hasChanges", report.has_changes()},
          {"addedCount", report.count(save::SaveDiffOperation::Added)},
          {"removedCount", report.count(save::SaveDiffOperation::Removed)},
          {"modifiedCount", report.count(save::SaveDiffOperation::Modified)},
          {"ignoredCount", report.ignored_count},
          {"renumberedCount", report.renumbered_count},
          {"entries", array_of(report.entries, entry_json)},
          {"findings", array_of(report.findings, finding_json)}};
}

std::string diff_json(const Comparison& comparison) {
  Json object{{"reportVersion", 1},
              {"before", text_or_null(comparison.before)},
              {"after", text_or_null(comparison.after)}};
  if (!comparison.slot.empty()) {
    object["slot"] = text(comparison.slot);
  }
  object.update(diff_object(comparison.report));
  object["hasChanges"] = comparison.differs();
  return line_of(object);
}

std::string log_json(std::string_view location, std::span<const save::HistoryPoint> points) {
  Json report = report_for(location);
  report["points"] = array_of(points, [](const save::HistoryPoint& point) {
    return Json{{"tick", point.tick ? Json(*point.tick) : Json()},
                {"first", point.is_first},
                {"oldValue", text_or_null(point.old_value)},
                {"newValue", text_or_null(point.value)},
                {"changes", array_of(point.changes, change_json)}};
  });
  return line_of(report);
}

}  // namespace savetool
