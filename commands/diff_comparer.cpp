#include "diff_comparer.hpp"

#include <utility>

#include "render/advice.hpp"

namespace savetool {

Comparer::Comparer(const Context& context, const DiffOptions& options, save::DiffOptions rules)
    : context_(context), options_(options), rules_(std::move(rules)) {
  rules_.jobs = context.loader.jobs();
  rules_.lists_unchanged_records = context.printer.wants_reports();
}

save::Result<Comparison> Comparer::compare(const save::Document& a, const save::Document& b) const {
  const save::Project& project = context_.loader.project();
  const auto sides = options_.migrate
                         ? save::to_same_versions(a, b, project, context_.options.allow_exec)
                         : save::SameVersions{a, b, {}};
  if (!sides) {
    // A refusal exits with 1, which from diff would mean that the saves differ.
    const bool refused = sides.error().code == save::ErrorCode::Refused;
    return save::Error{refused ? save::ErrorCode::Project : sides.error().code,
                       "--migrate: " + with_advice(sides.error())};
  }
  save::Redactor* redactor = context_.printer.redactor();
  SAVE_TRY(report, redactor != nullptr ? redactor->diff(sides->first, sides->second, rules_)
                                       : save::diff(sides->first, sides->second, project, rules_));
  for (save::Finding& finding : report.findings) {
    if (finding.code == "versions-differ" && !options_.migrate) {
      finding.message += ". Add --migrate to migrate the older save before comparing";
    }
  }
  for (const std::string& line : sides->climbed) {
    report.findings.push_back({"migrated", save::Severity::Info, {}, {}, line + ", in memory"});
  }
  Comparison comparison{{}, a.name(), b.name(), std::move(report)};
  if (options_.output->needs_patch) {
    SAVE_TRY(patch, redactor != nullptr ? redactor->json_patch(sides->first, sides->second)
                                        : save::json_patch(sides->first, sides->second));
    comparison.patch = std::move(patch);
  }
  return comparison;
}

}  // namespace savetool
