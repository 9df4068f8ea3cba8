#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <sstream>

#include "commands.hpp"
#include "render/advice.hpp"
#include "render/annotations.hpp"
#include "render/junit.hpp"
#include "render/replay_text.hpp"
#include "report_file.hpp"
#include "save/detail/files.hpp"
#include "shell/quoting.hpp"

namespace savetool {
namespace {

// The absolute path of the folder that holds `file`, with a slash at its end.
std::string folder_of(const std::string& file) {
  const std::string path =
      save::os::normal_path(save::os::absolute(file.empty() ? "savetool.json" : file));
  return path.substr(0, path.rfind('/') + 1);
}

std::size_t last_name_in(const std::string& folder) {
  return folder.size() < 2 ? 0 : folder.rfind('/', folder.size() - 2) + 1;
}

std::string seen_from(std::string folder, const std::string& file) {
  const std::string path = save::os::normal_path(save::os::absolute(file));
  std::string up;
  for (; !path.starts_with(folder); folder.resize(last_name_in(folder))) {
    up += "../";
  }
  return up + path.substr(folder.size());
}

constexpr std::string_view kTreeScheme = "tree:";

std::string path_of_fixture(const std::string& fixture) {
  return fixture.substr(fixture.starts_with(kTreeScheme) ? kTreeScheme.size() : 0);
}

std::string from_working_directory(const std::string& fixture) {
  return seen_from(folder_of(""), path_of_fixture(fixture));
}

// An error in a project file, a script or a schema starts with that file's name.
Annotation annotation_of(const save::Error& error, const std::string& otherwise) {
  const std::string named = error.message.substr(0, error.message.find(": "));
  const bool is_file = save::os::has_type(named, save::os::FileType::Regular);
  return {.file = from_working_directory(is_file ? named : otherwise),
          .message = error.message,
          .line = is_file && error.position ? std::max<std::size_t>(error.position->line, 1) : 1};
}

// A trace is named after its fixture without the extension, so a.json and a.sav would overwrite
// each other's trace.
save::Result<void> check_distinct(const std::vector<std::string>& files) {
  std::map<std::string, std::string> stems;
  for (const std::string& file : files) {
    std::string stem = save::os::normal_path(path_of_fixture(file));
    if (const std::size_t dot = stem.rfind('.');
        !file.starts_with(kTreeScheme) && dot != std::string::npos && dot > stem.rfind('/') + 1) {
      stem.resize(dot);
    }
    if (const auto [other, fresh] = stems.emplace(stem, file); !fresh) {
      return save::Error{
          save::ErrorCode::Ambiguous,
          fmt::format("{} and {} would share one trace; rename one", other->second, file)};
    }
  }
  return {};
}

class Replayer {
 public:
  Replayer(Context& context, const ReplayOptions& options) : context_(context), options_(options) {}

  Outcome run() {
    SAVE_TRY(fixtures, save::find_fixtures(options_.paths, context_.loader.project(),
                                           !context_.options.project));
    for (const save::FixtureSet& set : fixtures.sets) {
      if (options_.bless) {
        SAVE_CHECK(check_distinct(set.files));
      }
    }
    for (const std::string& file : fixtures.skipped) {
      context_.printer.note(file +
                            ": skipped: it has no expected result. To make it a fixture, name it "
                            "in one run with --bless");
    }
    std::vector<save::Unexercised> unexercised;
    for (const save::FixtureSet& set : fixtures.sets) {
      SAVE_TRY(left, replay_set(set, fixtures.sets.size() > 1));
      for (const save::Unexercised& each : left) {
        unexercised.push_back(each);
        report_gap(set.project.file(), (fixtures.sets.size() > 1 ? set.project.file() + ": " : "") +
                                           unexercised_text(each));
      }
    }
    for (const std::string& orphan : fixtures.orphans) {
      report_gap(orphan,
                 orphan + ": there is no fixture for this expected result, so it checks nothing");
    }
    if (!unpinned_shapes_.empty()) {
      report_gap(fixtures.sets.front().project.file(), unpinned_shapes_text(unpinned_shapes_));
    }
    coverage = save::CoverageGaps{unexercised, fixtures.orphans, unpinned_shapes_};
    const std::size_t gaps = unexercised.size() + fixtures.orphans.size() + unpinned_shapes_.size();
    context_.printer.out().print(fmt::format(
        "{}: {} passed{}, {} failed{}{}.", plural(cases.size(), "fixture"), passed_,
        unpinned_ > 0 ? fmt::format(" ({} unpinned)", unpinned_) : "", cases.size() - passed_,
        options_.bless ? "; " + plural(written_, "file") + " written" : "",
        gaps > 0 ? "; " + plural(gaps, "gap") + " in coverage" : ""));
    return worst_;
  }

  std::vector<JunitCase> cases;
  std::string messages;
  std::vector<Annotation> annotations;
  std::optional<save::CoverageGaps> coverage;

 private:
  void report_gap(const std::string& file, const std::string& message) {
    annotations.push_back({from_working_directory(file), message, {}, options_.strict});
    messages += message + '\n';
    if (options_.strict) {
      worst_ = std::max(worst_, context_.failures.print({save::ErrorCode::Refused, message}));
    } else {
      context_.printer.warn(message);
    }
  }

  save::Result<std::vector<save::Unexercised>> replay_set(const save::FixtureSet& set,
                                                          bool one_of_several) {
    for (const std::string& warning : set.project.warnings()) {
      if (set.project.file() != context_.loader.project().file()) {
        context_.printer.warn(warning);
      }
    }
    const CommonOptions& common = context_.options;
    const save::ReplayOptions settings{options_.strict, common.format,
                                       common.max_size, common.allow_exec,
                                       options_.bless,  context_.loader.password()};
    // Names are relative to the project's folder, so that they are the same wherever the command is
    // run.
    const std::string home = folder_of(set.project.file());
    const std::string name = home.substr(last_name_in(home));
    const std::string suite =
        one_of_several ? "replay." + name.substr(0, name.size() - 1) : "replay";
    save::Coverage exercised(set.project);
    std::vector<save::FixtureReport> held;  // Shapes are judged once all the fixtures are known.
    std::vector<std::size_t> held_cases;
    const auto take = [&](const std::string& file, save::Result<save::FixtureReport> report) {
      JunitCase& result =
          cases.emplace_back(JunitCase{suite, seen_from(home, path_of_fixture(file))});
      if (!report) {
        worst_ = std::max(worst_, context_.failures.fail(file, report.error()));
        result.failure = with_advice(report.error());
        result.is_error = true;
        annotations.push_back({from_working_directory(file), *result.failure});
        return;
      }
      exercised.add(report->migration);
      if (options_.shapes) {
        held.push_back(std::move(*report));
        held_cases.push_back(cases.size() - 1);
      } else {
        show(set.project, *report, {}, result);
      }
    };
    save::replay_each(set, settings, context_.loader.jobs(), take);
    SAVE_TRY(shapes, save::check_shapes(held, set.project, options_.bless));
    std::map<std::string, std::vector<save::ShapeDrift>> drifts;
    for (const save::ShapeDrift& drift : shapes.drifts) {
      for (const std::string& file : drift.files) {
        drifts[file].push_back({drift.owner, drift.path, drift.message});
      }
    }
    for (std::size_t i = 0; i < held.size(); ++i) {
      show(set.project, held[i], drifts[held[i].file], cases[held_cases[i]]);
    }
    repeats_.print_and_forget(context_.printer.out(true));
    if (!shapes.unchecked.empty()) {
      context_.printer.warn(unchecked_text(shapes.unchecked));
    }
    print_pinned(context_.printer.out(), shapes.blessed);
    print_drifts(context_.printer.out(true), shapes.drifts);
    written_ += shapes.blessed.size();
    unpinned_shapes_.insert(unpinned_shapes_.end(), shapes.unpinned.begin(), shapes.unpinned.end());
    return exercised.unexercised();
  }

  void show(const save::Project& project, save::FixtureReport& report,
            const std::vector<save::ShapeDrift>& drifts, JunitCase& result) {
    const std::string rerun = rerun_command(project, report);
    // A drift is printed later, once for all its fixtures.
    const bool only_drifts = !report.failure && !drifts.empty();
    if (only_drifts) {
      report.failure = drift_text(drifts.front());
    }
    context_.printer.report([&] { return json_reports().replay(report, drifts); });
    for (const save::Finding& finding : report.migration.findings) {
      if (finding.code == "step-output" || finding.code == "step-skipped" ||
          finding.code == "schema-violation") {
        context_.printer.announce(report.file, {&finding, 1});
      }
    }
    if ((report.failure || !report.blessed.empty()) &&
        std::ranges::count(report.migration.findings, "newer-than-owner", &save::Finding::code) >
            0) {
      context_.printer.warn(
          report.file +
          ": it is newer than the project. If it is from your current build, raise \"version\" in "
          "the project file and add a step, and keep no .refused file for it");
    }
    if (only_drifts) {
      print_blessings(context_.printer.out(), report);
    } else if (!report.failure || repeats_.is_first(report)) {
      print_fixture(context_.printer.out(report.failure.has_value()), report, rerun);
    }
    written_ += report.blessed.size();
    if (!report.failure) {
      ++passed_;
      unpinned_ += report.pinned ? 0U : 1U;
      return;
    }
    worst_ = std::max(worst_, Exit::No);
    std::ostringstream details;
    for (const save::ShapeDrift& drift : drifts) {
      Console(&details, false).print(drift_text(drift));
    }
    if (!only_drifts) {
      print_fixture({&details, false}, report, rerun);
    }
    // A new fixture is also unpinned, but its changed shape matters more.
    result.failure = !report.pinned && !drifts.empty() ? drift_text(drifts.front())
                                                       : with_advice(*report.failure, report.hints);
    result.details = details.str();
    annotations.push_back({from_working_directory(report.file), *result.failure, result.details});
  }

  // --strict is added only for an unpinned fixture, since it would also report every step that only
  // other fixtures exercise.
  std::string rerun_command(const save::Project& project, const save::FixtureReport& report) const {
    std::vector<std::string> words{"savetool", "replay", as_argument(report.file), "--project",
                                   project.file()};
    if (!report.pinned && report.migration.document) {
      words.emplace_back("--strict");
    }
    return shell_command(context_.loader.with_read_options(std::move(words)));
  }

  Context& context_;
  const ReplayOptions& options_;
  Exit worst_ = Exit::Done;
  std::size_t passed_ = 0;
  std::size_t unpinned_ = 0;
  std::size_t written_ = 0;
  std::vector<std::string> unpinned_shapes_;
  RepeatedFailures repeats_;
};

}  // namespace

Outcome run_replay(Context& context, const ReplayOptions& options) {
  SAVE_CHECK(check_apart("--junit", options.junit, options.report));
  if (options.annotations) {
    if (context.options.json || options.report == "-" || options.junit == "-") {
      return save::Error{save::ErrorCode::Usage,
                         "--annotations needs standard output for itself. Write the other report "
                         "to a file, with --report FILE or --junit FILE"};
    }
    context.printer.yield_stdout();
  }
  std::optional<ReportFile> junit;
  if (options.junit) {
    SAVE_TRY(opened, ReportFile::open(context, *options.junit, ReportFile::Kind::Junit));
    junit = opened;
  }
  Replayer replayer(context, options);
  const std::string& first = options.paths.front();
  // Scripts rely on the JSON report of an error having no location unless a file is written.
  const Exit exit = context.failures.exit_code(
      junit ? first : "",
      with_report_file(
          context, options.report, first, [&] { return replayer.run(); }, replayer.coverage));
  if (replayer.cases.empty()) {
    replayer.cases.push_back({"replay", "replay", context.failures.last_error().message, {}, true});
  }
  if (exit != Exit::Done && std::ranges::none_of(replayer.annotations, &Annotation::is_error)) {
    replayer.annotations.push_back(annotation_of(context.failures.last_error(), first));
  }
  if (options.annotations) {
    std::cout << (*options.annotations == "github" ? github_annotations
                                                   : gitlab_annotations)(replayer.annotations);
  }
  if (junit) {
    SAVE_CHECK(junit->write(junit_document(replayer.cases, replayer.messages)));
  }
  return exit;
}

}  // namespace savetool
