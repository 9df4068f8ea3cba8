#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "commands.hpp"
#include "render/advice.hpp"
#include "render/diff_text.hpp"
#include "render/status_text.hpp"
#include "report_file.hpp"
#include "slot_loop.hpp"
#include "written.hpp"

namespace savetool {
namespace {

save::Result<save::MigrateOptions> targets_of(const Context& context,
                                              const MigrateOptions& options) {
  save::MigrateOptions parsed = context.loader.step_options();
  parsed.step_changes = options.destination.dry_run;
  if (context.printer.wants_reports()) {
    parsed.step_texts = save::StepTexts::Packed;
  }
  for (const std::string& target : options.targets) {
    const std::size_t equals = target.rfind('=');
    const std::string text = target.substr(equals + 1);
    const save::Version version = save::Version::parse(text).value_or(save::Version::named(text));
    if (equals == std::string::npos || text.empty() ||
        !parsed.targets.emplace(target.substr(0, equals), version).second) {
      return save::Error{
          save::ErrorCode::Usage,
          "--to takes OWNER=VERSION, as in root=2, once for each owner, but got " + target};
    }
  }
  return parsed;
}

bool has_file_ladder(const save::Document& document, const save::MigrationReport& report) {
  return document.has_files() && std::ranges::any_of(report.sections, [](const auto& result) {
           return result.saved_version || is_failure(result.status);
         });
}

void print_statuses(const Console& out, const save::Document& document,
                    const save::MigrationReport& report) {
  out.print(document.name(), Style::Bold);
  std::vector<Line> rows;
  const auto add = [&](const std::string& name, const save::PackageSectionRestoreResult& result) {
    rows.push_back({{name},
                    status_span(result.status),
                    {with_advice(result.detail, result.hints), Style::Dim}});
  };
  if (report.root) {
    add("root", *report.root);
  }
  // A world's records are summarised in one line for each type and outcome, as are the files of a
  // large save.
  constexpr std::ptrdiff_t kMostFiles = 20;
  std::ptrdiff_t failed_files = 0;
  const bool folds_files =
      document.has_files() && std::ranges::count_if(report.sections, [](const auto& result) {
                                return result.saved_version.has_value();
                              }) > kMostFiles;
  std::map<std::pair<std::string_view, std::string_view>,
           std::pair<const save::PackageSectionRestoreResult*, std::size_t>>
      types;
  for (std::size_t i = 0; i < report.sections.size(); ++i) {
    const save::PackageSectionRestoreResult& result = report.sections[i];
    if (document.world() || (folds_files && result.saved_version && !is_failure(result.status))) {
      const std::string_view type =
          folds_files ? std::string_view("files") : std::string_view(document.sections()[i].owner);
      ++types.try_emplace({type, result.detail}, &result, 0).first->second.second;
    } else if (document.has_files() && is_failure(result.status) && ++failed_files > kMostFiles) {
      continue;
    } else if (result.saved_version || is_failure(result.status)) {
      add(result.section, result);
    }
  }
  for (const auto& [type, outcome] : types) {
    add(fmt::format("{} ({})", type.first, outcome.second), *outcome.first);
  }
  out.print_table(std::move(rows));
  if (failed_files > kMostFiles) {
    out.print(
        fmt::format("  and {} more that failed; --json lists them", failed_files - kMostFiles));
  }
}

void print_step_changes(const Console& out, const save::MigrationReport& report) {
  for (const save::MigrationReplayResult& result : report.results) {
    for (const save::MigrationReplayStep& step : result.steps) {
      if (!step.changes) {
        continue;
      }
      save::SaveDiffReport one;
      one.entries.push_back(
          {.operation = save::SaveDiffOperation::Modified,
           .section = result.section.empty() ? std::nullopt : std::optional(result.section),
           .old_version = step.from_version,
           .new_version = step.to_version,
           .changes = *step.changes});
      print_changes(out, one, {.list_noise = true});
      if (step.changes->empty()) {
        out.print("  only the version changes", Style::Dim);
      }
    }
  }
}

// Describes the target versions. The text is the same for each shard and rerun of one migration.
std::string goals_of(const save::Project& project, const MigrateOptions& options) {
  std::string goals = project.root_version() ? project.root_version()->text() : "";
  const save::SaveSchemaVersionMap versions = project.versions();
  for (const auto& [owner, version] : versions.all()) {
    goals += fmt::format(" {}={}", owner, version.text());
  }
  for (const std::string& target : options.targets) {
    goals += ' ' + target;
  }
  return goals;
}

class Migrator {
 public:
  Migrator(Context& context, const MigrateOptions& options, save::MigrateOptions targets,
           const save::Store& store)
      : context_(context), options_(options), targets_(std::move(targets)), loop_(context, store) {}

  Outcome run() {
    SAVE_CHECK(loop_.write_to(options_.destination));
    loop_.name_run("migrate", goals_of(context_.loader.project(), options_));
    SAVE_TRY(exit, loop_.run([&](const auto&... about) { return plan(about...); }));
    if (skipped_ > 0 && skipped_ == loop_.slots()) {
      return save::Error{
          save::ErrorCode::Usage,
          options_.save +
              ": every file was skipped. Add --match GLOB to say which files are saves"};
    }
    loop_.print_summary(fmt::format("{} {}, {} up to date, {} failed.", migrated_,
                                    options_.destination.dry_run ? "to migrate" : "migrated",
                                    current_, loop_.slots() - skipped_ - migrated_ - current_));
    return exit;
  }

 private:
  using Stored = SlotLoop::Stored;

  save::Result<SlotLoop::Plan> plan(const save::Slot& slot, const save::Slot& place,
                                    const save::Bundle& bundle) {
    SAVE_TRY(document, save::Document::parse(bundle, context_.loader.read_options(slot)));
    SAVE_TRY(report, save::migrate(document, context_.loader.project(), targets_));
    const bool has_version =
        (report.root && report.root->saved_version) || has_file_ladder(document, report);
    if (!options_.destination.output && (!has_version || !report.results.empty()) &&
        context_.loader.must_keep_as_settings(loop_.store(), slot, bundle, document.format())) {
      return SlotLoop::Plan{[this, &slot, has_version](const Stored& /*nothing*/) {
        return skip_as_settings(slot, has_version);
      }};
    }
    const save::Result<save::Bundle> next =
        report.document ? to_write(slot, place, options_.destination, bundle, *report.document)
                        : refusal(slot, report);
    if (loop_.only_counts() && next && report.root && report.findings.empty()) {
      return SlotLoop::Plan{
          [this, &slot, versions = StoreSummary::versions_of(document, report.root),
           is_current = report.results.empty()](const Stored& written) {
            loop_.summary().add_versions(versions);
            return count(slot, written, is_current);
          },
          *next};
    }
    return SlotLoop::Plan{
        [this, &slot, document, next, done = std::move(report)](const Stored& written) {
          return show(slot, document, done, next ? written : next.error());
        },
        next ? std::optional(*next) : std::nullopt};
  }

  Outcome skip_as_settings(const save::Slot& slot, bool has_version) {
    if (has_version) {
      return may_be_settings(slot);
    }
    context_.printer.warn(may_be_settings(slot).message);
    ++skipped_;
    return Exit::Done;
  }

  Exit show(const save::Slot& slot, const save::Document& document,
            const save::MigrationReport& report, const Stored& written) {
    if (!context_.loader.has_project() && !std::exchange(warned_, true)) {
      context_.printer.warn(
          "no savetool.json was found in this folder or its parents, so only the built-in steps "
          "run. savetool draft writes one");
    }
    context_.printer.announce(document.name(), document.findings());
    const Console out = loop_.out();
    if (out.prints()) {
      print_statuses(out, document, report);
      print_step_changes(out, report);
    }
    const std::span<const save::Finding> of_steps =
        std::span(report.findings).subspan(document.findings().size());
    context_.printer.announce(document.name(), of_steps);
    if (!report.document) {
      print_refusal_details(loop_.out(true), of_steps);
    }
    if (document.has_files() && report.document && !has_file_ladder(document, report) &&
        context_.loader.has_project()) {
      context_.printer.warn(slot.location() +
                            ": nothing was migrated, because no entry under \"packages\" in the "
                            "project file gives any of its files a version");
    } else if (!report.root && !document.world() && !document.has_files() &&
               context_.loader.has_project()) {
      context_.printer.warn(slot.location() +
                            ": nothing was migrated, because \"root\" in the project file has no "
                            "\"version\" and \"versionPath\"");
    }
    context_.printer.stream_report([&](const save::JsonReports::Sink& sink) {
      json_reports().migrate(slot.location(), report, written ? *written : std::nullopt,
                             written ? nullptr : &written.error(), sink);
    });
    loop_.summary().add_versions(StoreSummary::versions_of(document, report.root));
    if (!report.document) {
      loop_.summary().add_failure(slot, *save::first_error(report.findings));
      return context_.failures.print(written.error());
    }
    if (written) {
      print_written(out, *written, options_.destination.in_place);
    }
    return count(slot, written, report.results.empty());
  }

  Exit count(const save::Slot& slot, const Stored& written, bool is_current) {
    if (!written) {
      loop_.summary().add_failure(slot, written.error());
      return context_.failures.print(written.error());
    }
    ++(is_current ? current_ : migrated_);
    return Exit::Done;
  }

  static save::Error refusal(const save::Slot& slot, const save::MigrationReport& report) {
    const save::Finding& first = *save::first_error(report.findings);
    return {save::ErrorCode::Refused,
            fmt::format("{}: {}. Nothing was written", slot.location(), finding_text(first)),
            first.section, first.position};
  }

  Context& context_;
  const MigrateOptions& options_;
  save::MigrateOptions targets_;
  SlotLoop loop_;
  bool warned_ = false;
  std::size_t migrated_ = 0;
  std::size_t current_ = 0;
  std::size_t skipped_ = 0;
};

}  // namespace

Outcome run_migrate(Context& context, const MigrateOptions& options) {
  SAVE_CHECK(check_apart("-o", options.destination.output, options.report));
  return with_report_file(context, options.report, options.save, [&]() -> Outcome {
    SAVE_TRY(targets, targets_of(context, options));
    SAVE_TRY(store, context.loader.open(options.save));
    return Migrator(context, options, targets, store).run();
  });
}

}  // namespace savetool
