#include <fmt/core.h>

#include <algorithm>

#include "commands.hpp"
#include "render/diff_text.hpp"
#include "render/json.hpp"
#include "render/status_text.hpp"
#include "report_file.hpp"

namespace savetool {
namespace {

void print_fixture(const Console& out, const save::FixtureReport& report) {
  if (report.failure) {
    out.print(
        {{"FAIL  ", Style::Bad},
         {report.failure->starts_with(report.file + ": ") ? *report.failure
                                                          : report.file + ": " + *report.failure}});
    if (report.difference) {
      out.print("From what was expected to what the steps made:", Style::Dim);
      print_changes(out, *report.difference, {.list_noise = true});
      out.print("");
    }
    return;
  }
  const std::string climbs = climbs_text(report.migration);
  const std::string what = report.expected_refusal ? "refused with " + *report.expected_refusal
                           : climbs.empty()        ? "up to date"
                                                   : climbs;
  out.print({{"ok    ", Style::Good},
             {report.file},
             {"  " + what, Style::Dim},
             {report.pinned ? "" : "  (unpinned)", Style::Changed}});
}

Outcome replay_all(Context& context, const ReplayOptions& options) {
  if (!context.has_project()) {
    return save::Error{save::ErrorCode::Project,
                       "replay needs a project file, and there is no savetool.json here or above; "
                       "name one with --project"};
  }
  SAVE_TRY(fixtures, save::find_fixtures(options.paths));
  const std::vector<std::string>& files = fixtures.files;
  const save::ReplayOptions settings{options.strict, context.options().format,
                                     context.options().max_size};
  Exit worst = Exit::Done;
  std::size_t passed = 0;
  std::size_t unpinned = 0;
  for (const std::string& file : files) {
    const auto report = save::replay(file, context.project(), settings);
    if (!report) {
      worst = std::max(worst, context.fail(file, report.error()));
      continue;
    }
    context.report([&] { return replay_json(*report); });
    print_fixture(context.out(report->failure.has_value()), *report);
    worst = std::max(worst, report->failure ? Exit::No : Exit::Done);
    passed += report->failure ? 0U : 1U;
    unpinned += report->failure || report->pinned ? 0U : 1U;
  }
  for (const std::string& orphan : fixtures.orphans) {
    const std::string message = orphan + ": it has no fixture, so it checks nothing";
    if (options.strict) {
      worst = std::max(worst, context.fail(orphan, {save::ErrorCode::Refused, message}));
    } else {
      context.warn(message);
    }
  }
  context.out().print(fmt::format(
      "{}: {} passed{}, {} failed.", plural(files.size(), "fixture"), passed,
      unpinned > 0 ? fmt::format(" ({} unpinned)", unpinned) : "", files.size() - passed));
  return worst;
}

}  // namespace

Outcome run_replay(Context& context, const ReplayOptions& options) {
  return with_report_file(context, options.report, options.paths.front(),
                          [&] { return replay_all(context, options); });
}

}  // namespace savetool
