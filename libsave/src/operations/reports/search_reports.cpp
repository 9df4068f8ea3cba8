// The reports of find and redact.
#include "operations/reports/fields.hpp"
#include "save/find.hpp"
#include "save/redact.hpp"

namespace save {

std::string JsonReports::find(std::string_view location, const FindReport& found) const {
  reports::ObjectText report = reports::report_for(location);
  report.add_list("found", found.found, [](const Occurrence& each) {
    return reports::Json{{"section", reports::text_or_null(each.address.section)},
                         {"path", reports::text(each.address.path)},
                         {"value", reports::text_or_null(each.json)},
                         {"inName", each.in_name},
                         {"inValue", each.in_value}};
  });
  reports::add_findings(report, found.findings, advice_);
  return report.finish();
}

std::string JsonReports::redact(std::string_view location, const RedactedSave& copy,
                                const Written& written) const {
  reports::ObjectText report = reports::success_for(location);
  report.add_list("replaced", copy.replaced, [](const Replacement& each) {
    return reports::Json{{"kind", to_string(each.kind)},
                         {"standIn", reports::text(each.stand_in)},
                         {"count", each.count},
                         {"section", reports::text_unless_empty(each.section)},
                         {"path", reports::text_unless_empty(each.path)}};
  });
  report.add_list("leftOut", copy.left_out, reports::text);
  reports::add_findings(report, copy.findings, advice_);
  reports::add_written(report, written);
  return report.finish();
}

}  // namespace save
