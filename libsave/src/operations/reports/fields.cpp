#include "operations/reports/fields.hpp"

#include <cstdint>

#include "save/text.hpp"

namespace save {

std::string_view to_string(WriteOutcome outcome) {
  switch (outcome) {
    case WriteOutcome::Created: return "created";
    case WriteOutcome::Replaced: return "replaced";
    case WriteOutcome::Unchanged: return "unchanged";
  }
  return {};
}

namespace reports {
namespace {

void add_position(Json& object, const std::optional<Position>& position) {
  if (position) {
    object["offset"] = position->offset;
  }
  if (position && position->line != 0) {
    object["line"] = position->line;
    object["column"] = position->column;
  }
}

}  // namespace

Json text(std::string_view value) {
  return valid_utf8(value);
}

Json text_unless_empty(std::string_view value) {
  return value.empty() ? Json() : text(value);
}

Json text_or_null(const std::optional<std::string>& value) {
  return value ? text(*value) : Json();
}

Json text_or_null(const std::optional<Bytes>& value) {
  return value ? text(value->view()) : Json();
}

Json message_json(std::string message, std::span<const Hint> hints, const Advice& advice) {
  for (const Hint& hint : hints) {
    message += advice ? advice(hint) : "";
  }
  return text(message);
}

// A version is written as a number only if every JSON reader can hold it exactly.
Json version_json(const std::optional<Version>& version) {
  constexpr std::int64_t kLargestExact = std::int64_t{1} << 53U;
  if (!version) {
    return {};
  }
  const std::optional<std::int64_t> number = version->number();
  return number && *number < kLargestExact && *number > -kLargestExact ? Json(*number)
                                                                       : Json(version->text());
}

Json error_json(const Error& error, const Advice& advice) {
  Json object{{"code", to_string(error.code)},
              {"message", message_json(error.message, error.hints, advice)},
              {"section", text_unless_empty(error.section)},
              {"storage", error.storage == StorageState::Unchanged ? "unchanged"
                          : error.storage == StorageState::Changed ? "changed"
                                                                   : "unknown"}};
  add_position(object, error.position);
  return object;
}

ObjectText report_for(std::string_view location) {
  return ObjectText(Json{{"reportVersion", 1}, {"location", text_unless_empty(location)}});
}

ObjectText success_for(std::string_view location) {
  ObjectText report = report_for(location);
  report.add("success", true);
  return report;
}

void add_findings(ObjectText& report, std::span<const Finding> findings, const Advice& advice) {
  report.add_list("findings", findings, [&](const Finding& finding) {
    Json object{{"code", finding.code},
                {"severity", to_string(finding.severity)},
                {"section", text_unless_empty(finding.section)},
                {"path", text_unless_empty(finding.path)},
                {"message", message_json(finding.message, finding.hints, advice)},
                {"savedVersion", version_json(finding.saved_version)},
                {"currentVersion", version_json(finding.current_version)}};
    add_position(object, finding.position);
    return object;
  });
}

void add_written(ObjectText& report, const std::optional<Written>& written) {
  report.add("destination", written ? text(written->location) : Json());
  report.add("outcome", written ? Json(to_string(written->outcome)) : Json());
}

}  // namespace reports

std::string JsonReports::error(std::string_view location, const Error& error,
                               std::string_view verdict) const {
  reports::ObjectText report = reports::report_for(location);
  if (!verdict.empty()) {
    report.add(verdict, false);
  }
  report.add("error", reports::error_json(error, advice_));
  return report.finish();
}

}  // namespace save
