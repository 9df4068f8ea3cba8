#include "differ.hpp"

#include <iostream>
#include <utility>

#include "render/advice.hpp"
#include "render/diff_text.hpp"
#include "terminal.hpp"

namespace savetool {

Differ::Differ(Context& context, const DiffOptions& options, save::DiffOptions rules)
    : context_(context),
      options_(options),
      rules_(std::move(rules)),
      style_{options.all, options.all} {
  rules_.jobs = context.jobs();
}

save::Result<Comparison> Differ::compare(const save::Document& a, const save::Document& b) {
  const auto sides = options_.migrate ? save::to_same_versions(a, b, context_.project(),
                                                               context_.options().allow_exec)
                                      : save::SameVersions{a, b, {}};
  if (!sides) {
    // Exit code 1 would say that the saves were compared, and differ.
    const bool refused = sides.error().code == save::ErrorCode::Refused;
    return save::Error{refused ? save::ErrorCode::Project : sides.error().code,
                       "--migrate: " + with_advice(sides.error())};
  }
  SAVE_TRY(report, save::diff(sides->first, sides->second, context_.project(), rules_));
  for (save::Finding& finding : report.findings) {
    finding.message += finding.code == "versions-differ" && !options_.migrate
                           ? "; --migrate brings the older up first"
                           : "";
  }
  for (const std::string& climb : sides->climbed) {
    report.findings.push_back({"migrated", save::Severity::Info, {}, {}, climb + ", in memory"});
  }
  if (options_.format == "patch") {
    SAVE_TRY(patch, save::json_patch(sides->first, sides->second));
    patch_ = std::move(patch);
  }
  return Comparison{{}, a.name(), b.name(), std::move(report)};
}

void Differ::show(Comparison comparison) {
  if (comparison.failure.empty()) {
    context_.report([&] {
      return json_reports().diff(comparison.before, comparison.after, comparison.report,
                                 comparison.slot);
    });
  }
  context_.announce(comparison.slot, comparison.report.findings);
  const bool in_store = !comparison.slot.empty();
  if ((in_store && !comparison.differs()) || context_.options().json || context_.options().quiet) {
    return;
  }
  if (!is_text()) {
    kept_.push_back(std::move(comparison));
    return;
  }
  const Console out = context_.out();
  if (in_store) {
    const std::string verdict =
        comparison.failure.empty() ? comparison.verdict() : "cannot be compared";
    out.print({{"== " + comparison.slot, Style::Bold}, {verdict.empty() ? "" : ": " + verdict}});
  }
  if (comparison.verdict().empty()) {
    options_.stat ? print_stat(out, comparison.report)
                  : print_changes(out, comparison.report, style_);
    print_diff_summary(out, comparison.report, style_);
  }
  if (in_store) {
    out.print("");
  }
}

void Differ::finish(const std::string& before, const std::string& after,
                    const std::string& headline) const {
  const Comparisons all{before, after, kept_, headline};
  if (is_text() && !headline.empty()) {
    context_.out().print(headline);
  } else if (!is_text() && !context_.options().json && !context_.options().quiet) {
    std::cout << (options_.format == "patch"  ? for_output(patch_)
                  : options_.format == "html" ? html_of(all, style_)
                                              : markdown_of(all, style_));
  }
}

}  // namespace savetool
