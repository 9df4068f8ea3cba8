#include "render/status_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "render/advice.hpp"

namespace savetool {

std::string finding_text(const save::Finding& finding) {
  std::string text;
  if (!finding.section.empty()) {
    text += "section " + finding.section + ": ";
  } else if (finding.saved_version) {
    text += "root: ";
  }
  return text + (finding.path.empty() ? "" : finding.path + ": ") +
         with_advice(finding.message, finding.hints);
}

void print_findings(const Console& out, std::span<const save::Finding> findings) {
  std::vector<Line> rows;
  for (const save::Finding& finding : findings) {
    const Style style = finding.severity == save::Severity::Error     ? Style::Bad
                        : finding.severity == save::Severity::Warning ? Style::Changed
                                                                      : Style::Dim;
    rows.push_back({{std::string(to_string(finding.severity)), style},
                    {fmt::format("{} [{}]", finding_text(finding), finding.code)}});
  }
  out.print_table(std::move(rows));
}

void print_refusal_details(const Console& out, std::span<const save::Finding> findings) {
  std::vector<save::Finding> details;
  std::ranges::copy_if(findings, std::back_inserter(details), [](const save::Finding& finding) {
    return finding.severity == save::Severity::Error && !finding.saved_version &&
           (finding.code == "data-loss" || finding.code == "schema-violation");
  });
  if (details.size() > 1) {
    print_findings(out, details);
  }
}

StatusIndex::StatusIndex(const save::SaveCompatibilityReport& report, bool has_project) {
  for (std::size_t i = 0; has_project && i < report.sections.size(); ++i) {
    by_id_.emplace(report.sections[i].section, &report.sections[i]);
  }
}

const save::PackageSectionRestoreResult* StatusIndex::find(std::string_view section) const {
  const auto found = by_id_.find(section);
  return found == by_id_.end() ? nullptr : found->second;
}

std::string version_text(const std::optional<save::Version>& version) {
  return !version ? ""
         : version->is_hash() || version->text().find_first_of("-0123456789") != 0
             ? version->text()
             : "v" + version->text();
}

Span status_span(save::PackageSectionRestoreStatus status) {
  using Status = save::PackageSectionRestoreStatus;
  const Style style = is_failure(status)                         ? Style::Bad
                      : status == Status::RestoredAfterMigration ? Style::Changed
                      : status == Status::Restored               ? Style::Good
                                                                 : Style::Dim;
  return {std::string(to_string(status)), style};
}

std::string migrations_text(const save::MigrationReport& report) {
  std::vector<std::string> seen;
  std::string text;
  for (const save::MigrationReplayResult& result : report.results) {
    const std::string migration =
        fmt::format("{} {} -> {}", result.package_id.value_or("root"), result.start_version.text(),
                    result.end_version.text());
    if (std::ranges::count(seen, migration) == 0) {
      seen.push_back(migration);
      text += (text.empty() ? "" : ", ") + migration;
    }
  }
  return text;
}

}  // namespace savetool
