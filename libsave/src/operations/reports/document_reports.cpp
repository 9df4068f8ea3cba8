// The reports about one document: inspect, validate, get, set, compact and repair.
#include <unordered_map>

#include "operations/reports/fields.hpp"

namespace save {
namespace reports {
namespace {

void add_world(ObjectText& report, const World& world) {
  report.add("checkpointTick", world.checkpoint_tick);
  report.add("tick", world.tick);
  report.add_list("segments", world.segments, [](const LogSegment& segment) {
    return Json{{"part", segment.part},
                {"bytes", segment.bytes},
                {"records", segment.records},
                {"applied", segment.applied},
                {"tornBytes", segment.torn_bytes},
                {"merged", segment.merged}};
  });
}

void add_record_counts(ObjectText& report, const Document& world) {
  report.add("entities", wyrd::count_entities(world));
  report.add_list("types", wyrd::count_types(world), [](const wyrd::TypeCount& type) {
    return Json{{"type", text(type.first->owner)},
                {"kind", type.first->note},
                {"version", version_json(type.first->version)},
                {"count", type.count},
                {"bytes", type.bytes}};
  });
}

void add_outline(ObjectText& report, const InspectDetails& details) {
  if (!details.tree.empty()) {
    report.add_list("tree", details.tree, [](const InspectDetails::Node& node) {
      return Json{{"section", text_unless_empty(node.section)},
                  {"path", text(node.path)},
                  {"depth", node.depth},
                  {"bytes", node.bytes}};
    });
  }
  if (!details.sizes.empty()) {
    report.add_list("sizes", details.sizes, [](const InspectDetails::PathSize& size) {
      return Json{{"owner", text_unless_empty(size.owner)},
                  {"path", text(size.pattern)},
                  {"count", size.count},
                  {"bytes", size.bytes}};
    });
  }
}

void add_sections(ObjectText& report, const Document& document,
                  std::span<const PackageSectionRestoreResult> results) {
  std::unordered_map<std::string_view, PackageSectionRestoreStatus> statuses;
  for (const PackageSectionRestoreResult& result : results) {
    statuses.emplace(result.section, result.status);
  }
  report.add_list("sections", document.sections(), [&](const Section& section) {
    const auto status = statuses.find(section.id);
    return Json{{"section", text(section.id)},
                {"owner", text(section.owner)},
                {"version", version_json(section.version)},
                {"bytes", document.payload_size(section)},
                {"status", status == statuses.end() ? Json() : Json(to_string(status->second))}};
  });
}

}  // namespace
}  // namespace reports

std::string JsonReports::inspect(const Document& document, const SaveCompatibilityReport& report,
                                 const InspectDetails& details) const {
  using namespace reports;
  ObjectText object = report_for(document.name());
  object.add(
      {{"format", document.format()},
       {"version", version_json(report.root ? report.root->saved_version : document.version())},
       {"bytes", document.bytes().size()},
       {"wrappers", document.wrappers()},
       {"status", report.root ? Json(to_string(report.root->status)) : Json()}});
  add_findings(object, report.findings, advice_);
  object.add_list("companions", document.bundle().companions(), text);
  if (const std::optional<World>& world = document.world()) {
    add_world(object, *world);
    add_record_counts(object, document);
  }
  add_outline(object, details);
  add_sections(object, document,
               std::span(report.sections).first(details.has_project ? report.sections.size() : 0));
  return object.finish();
}

std::string JsonReports::validate(std::string_view location,
                                  const SaveCompatibilityReport& report) const {
  using namespace reports;
  ObjectText object = report_for(location);
  object.add("valid", report.valid());
  add_findings(object, report.findings, advice_);
  return object.finish();
}

std::string JsonReports::get(std::string_view location, std::span<const FoundValue> values) {
  using namespace reports;
  ObjectText report = report_for(location);
  report.add_list("values", values, [](const FoundValue& found) {
    return Json{{"path", text(found.path)}, {"value", text(found.json)}};
  });
  return report.finish();
}

std::string JsonReports::set(std::string_view location, std::span<const Assignment> assignments,
                             const std::optional<Written>& written) {
  using namespace reports;
  ObjectText report = success_for(location);
  report.add_list("changes", assignments, [](const Assignment& assignment) {
    return Json{{"path", text(assignment.path)},
                {"oldValue", text_or_null(assignment.old_value)},
                {"newValue", text(assignment.new_value)}};
  });
  add_written(report, written);
  return report.finish();
}

std::string JsonReports::compact(std::string_view location, const wyrd::Compaction& compaction,
                                 const std::optional<Written>& written) const {
  using namespace reports;
  ObjectText report = success_for(location);
  add_world(report, compaction.world);
  add_findings(report, compaction.findings, advice_);
  add_written(report, written);
  return report.finish();
}

std::string JsonReports::repair(const Repair& repair, const std::optional<Written>& written) {
  using namespace reports;
  ObjectText report = success_for(repair.document.name());
  report.add_list("fixes", repair.fixes, text);
  report.add_list("gone", repair.gone, text);
  report.add_list("doubts", repair.doubts, text);
  add_written(report, written);
  return report.finish();
}

}  // namespace save
