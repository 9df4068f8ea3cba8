#include "render/json_parts.hpp"

namespace savetool {

Json text(std::string_view value) {
  return save::valid_utf8(value);
}

Json text_unless_empty(std::string_view value) {
  return value.empty() ? Json() : text(value);
}

Json text_or_null(const std::optional<std::string>& value) {
  return value ? text(*value) : Json();
}

Json text_or_null(const std::optional<save::Bytes>& value) {
  return value ? text(value->view()) : Json();
}

// A number where every reader can hold it exactly, and otherwise its text.
Json version_json(const std::optional<save::Version>& version) {
  constexpr std::int64_t kLargestExact = std::int64_t{1} << 53U;
  if (!version) {
    return {};
  }
  const std::optional<std::int64_t> number = version->number();
  return number && *number < kLargestExact && *number > -kLargestExact ? Json(*number)
                                                                       : Json(version->text());
}

Json report_for(std::string_view location) {
  return {{"reportVersion", 1}, {"location", text_unless_empty(location)}};
}

// ASCII only, so that a report shown on a terminal cannot control it.
std::string line_of(const Json& report) {
  return report.dump(-1, ' ', true);
}

void add_position(Json& object, const std::optional<save::Position>& position) {
  if (position) {
    object["offset"] = position->offset;
  }
  if (position && position->line != 0) {
    object["line"] = position->line;
    object["column"] = position->column;
  }
}

Json finding_json(const save::Finding& finding) {
  Json object{{"code", finding.code},
              {"severity", to_string(finding.severity)},
              {"section", text_unless_empty(finding.section)},
              {"path", text_unless_empty(finding.path)},
              {"message", text(finding.message)},
              {"savedVersion", version_json(finding.saved_version)},
              {"currentVersion", version_json(finding.current_version)}};
  add_position(object, finding.position);
  return object;
}

}  // namespace savetool
