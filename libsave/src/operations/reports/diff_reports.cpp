// The reports of diff and log.
#include "operations/reports/fields.hpp"

namespace save {
namespace reports {
namespace {

ObjectText entry_text(const SaveDiffEntry& entry) {
  ObjectText object(Json{{"operation", to_string(entry.operation)},
                         {"path", text(entry.path)},
                         {"section", text_or_null(entry.section)},
                         {"oldVersion", version_json(entry.old_version)},
                         {"newVersion", version_json(entry.new_version)}});
  object.add_list("changes", entry.changes, change_json);
  object.add_list("matches", entry.matches, [](const ListMatch& match) {
    return Json{{"path", text(match.path)}, {"key", text(match.key)}, {"inferred", match.inferred}};
  });
  if (!entry.entity.empty()) {
    object.add("entity", entry.entity);
  }
  if (entry.old_section) {
    object.add("oldSection", text(*entry.old_section));
  }
  if (entry.old_value) {
    object.add("oldValue", text_or_null(entry.old_value));
  }
  if (entry.new_value) {
    object.add("newValue", text_or_null(entry.new_value));
  }
  return object;
}

ObjectText point_text(const HistoryPoint& point) {
  ObjectText object(Json{{"tick", point.tick ? Json(*point.tick) : Json()},
                         {"first", point.is_first},
                         {"oldValue", text_or_null(point.old_value)},
                         {"newValue", text_or_null(point.value)}});
  object.add_list("changes", point.changes, change_json);
  return object;
}

}  // namespace

Json change_json(const Change& change) {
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
  if (!change.item_name.empty()) {
    object["itemName"] = text(change.item_name);
  }
  if (change.is_replacement) {
    object["isReplacement"] = true;
  }
  return object;
}

void add_diff(ObjectText& report, const SaveDiffReport& diff, bool differs, const Advice& advice) {
  report.add({{"hasChanges", differs},
              {"addedCount", diff.count(SaveDiffOperation::Added)},
              {"removedCount", diff.count(SaveDiffOperation::Removed)},
              {"modifiedCount", diff.count(SaveDiffOperation::Modified)},
              {"ignoredCount", diff.ignored_count},
              {"renumberedCount", diff.renumbered_count}});
  if (diff.outside_count > 0) {
    report.add("outsideCount", diff.outside_count);
  }
  report.add_list("entries", diff.entries, entry_text);
  add_findings(report, diff.findings, advice);
}

}  // namespace reports

std::string JsonReports::diff(const std::optional<std::string>& before,
                              const std::optional<std::string>& after, const SaveDiffReport& report,
                              std::string_view slot) const {
  using namespace reports;
  ObjectText object(
      Json{{"reportVersion", 1}, {"before", text_or_null(before)}, {"after", text_or_null(after)}});
  if (!slot.empty()) {
    object.add("slot", text(slot));
  }
  add_diff(object, report, !before || !after || report.has_changes(), advice_);
  return object.finish();
}

std::string JsonReports::log(std::string_view location, std::span<const HistoryPoint> points) {
  reports::ObjectText report = reports::report_for(location);
  report.add_list("points", points, reports::point_text);
  return report.finish();
}

}  // namespace save
