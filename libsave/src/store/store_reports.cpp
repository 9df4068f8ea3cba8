// The JSON reports of replays, and of what is done to slots and backends.
#include "operations/reports/fields.hpp"

namespace save {
namespace reports {
namespace {

ObjectText difference_text(const SaveDiffReport& difference, const Advice& advice) {
  ObjectText object;
  add_diff(object, difference, difference.has_changes(), advice);
  return object;
}

ObjectText blessing_text(const Blessing& blessing, const Advice& advice) {
  ObjectText object(
      Json{{"file", text(blessing.file)}, {"outcome", blessing.created ? "created" : "replaced"}});
  if (blessing.difference) {
    object.add_object("difference", difference_text(*blessing.difference, advice));
  } else {
    object.add("difference", Json());
  }
  return object;
}

std::string coverage_text(const CoverageGaps& gaps) {
  ObjectText object;
  object.add_list("unexercised", gaps.unexercised, [](const Unexercised& each) {
    return Json{{"packageId", text_or_null(each.package_id)},
                {"fromVersion", version_json(each.from_version)},
                {"toVersion", version_json(each.to_version)},
                {"op", text_unless_empty(each.op)}};
  });
  object.add_list("orphans", gaps.orphans, text);
  if (!gaps.unpinned_shapes.empty()) {
    object.add_list("unpinned", gaps.unpinned_shapes, text);
  }
  return object.finish();
}

}  // namespace
}  // namespace reports

std::string JsonReports::replay(const FixtureReport& report) const {
  return replay(report, {});
}

std::string JsonReports::replay(const FixtureReport& report,
                                std::span<const ShapeDrift> drifts) const {
  using namespace reports;
  ObjectText object = report_for(report.file);
  object.add("success", !report.failure);
  add_migration(object, report.migration, advice_);
  object.add("pinned", report.pinned);
  object.add("expectedRefusal", text_or_null(report.expected_refusal));
  object.add_list("blessed", report.blessed,
                  [&](const Blessing& blessing) { return blessing_text(blessing, advice_); });
  if (report.failure) {
    object.add("error", {{"code", "replay-failed"},
                         {"message", message_json(*report.failure, report.hints, advice_)}});
  }
  if (!drifts.empty()) {
    object.add_list("drifts", drifts, [](const ShapeDrift& drift) {
      return Json{{"owner", text(drift.owner)},
                  {"path", text(drift.path)},
                  {"message", text(drift.message)}};
    });
  }
  if (report.difference) {
    object.add_object("difference", difference_text(*report.difference, advice_));
  }
  return object.finish();
}

std::string JsonReports::convert(std::string_view location, const Bundle& bundle,
                                 const Written& written, bool moved) {
  using namespace reports;
  ObjectText report = success_for(location);
  add_written(report, written);
  report.add("bytes", bundle.size());
  report.add_list("companions", bundle.companions(), text);
  report.add("moved", moved);
  return report.finish();
}

std::string JsonReports::wipe(std::string_view location, std::span<const std::string> items,
                              bool deleted) {
  using namespace reports;
  ObjectText report = report_for(location);
  report.add("deleted", deleted);
  report.add_list("items", items, text);
  return report.finish();
}

std::string JsonReports::retire(std::span<const std::string> ids, const Written& written) {
  using namespace reports;
  ObjectText report = success_for(written.location);
  report.add_list("retired", ids, text);
  report.add("outcome", to_string(written.outcome));
  return report.finish();
}

std::string JsonReports::match(const Slot& slot) {
  reports::ObjectText report = reports::report_for(slot.location());
  report.add("slot", reports::text(slot.id().name));
  return report.finish();
}

std::string JsonReports::edit(const Slot& slot, const EditReport& report,
                              const std::optional<Written>& written, const Error* failure) const {
  using namespace reports;
  ObjectText object = report_for(slot.location());
  object.add("slot", text(slot.id().name));
  object.add("success", failure == nullptr);
  object.add_object("difference", difference_text(report.changes, advice_));
  add_findings(object, report.findings, advice_);
  add_written(object, written);
  if (failure != nullptr) {
    object.add("error", error_json(*failure, advice_));
  }
  return object.finish();
}

std::string JsonReports::restore(std::string_view location) {
  return reports::success_for(location).finish();
}

std::string JsonReports::backend(const SaveBackendProvider& provider,
                                 std::string_view unavailable_reason) {
  using namespace reports;
  ObjectText report(Json{{"reportVersion", 1},
                         {"id", text(provider.id)},
                         {"scheme", text(provider.scheme)},
                         {"available", unavailable_reason.empty()},
                         {"reason", text_unless_empty(unavailable_reason)}});
  report.add_list("options", provider.options, text);
  return report.finish();
}

std::string JsonReports::join(bool success, std::span<const std::string> reports,
                              const CoverageGaps* gaps) {
  std::string file = R"({"reportVersion":1,"success":)";
  file.append(success ? "true" : "false").append(R"(,"saves":[)");
  for (const std::string& line : reports) {
    file.append(&line == reports.data() ? "\n" : ",\n").append(line);
  }
  file += "\n]";
  if (gaps != nullptr) {
    file += R"(,"coverage":)" + save::reports::coverage_text(*gaps);
  }
  file += "}\n";
  return file;
}

}  // namespace save
