#include <fmt/core.h>

#include <map>

#include "commands.hpp"
#include "render/diff_text.hpp"
#include "render/json.hpp"
#include "render/status_text.hpp"
#include "report_file.hpp"
#include "writer.hpp"

namespace savetool {
namespace {

save::Result<save::MigrateOptions> targets_of(const MigrateOptions& options) {
  save::MigrateOptions parsed;
  for (const std::string& target : options.targets) {
    const std::size_t equals = target.rfind('=');
    const auto version = save::Version::parse(target.substr(equals + 1));
    if (equals == std::string::npos || !version ||
        !parsed.targets.emplace(target.substr(0, equals), *version).second) {
      return save::Error{
          save::ErrorCode::Usage,
          "--to takes OWNER=VERSION, as in root=2, once for each owner; not " + target};
    }
  }
  return parsed;
}

void print_statuses(const Console& out, const save::Document& document,
                    const save::MigrationReport& report) {
  out.print(document.name(), Style::Bold);
  std::vector<Line> rows;
  const auto add = [&](const std::string& name, const save::PackageSectionRestoreResult& result) {
    rows.push_back({{name}, status_span(result.status), {result.detail, Style::Dim}});
  };
  if (report.root) {
    add("root", *report.root);
  }
  // The records of a world get one line for each type and outcome.
  std::map<std::pair<std::string_view, std::string_view>,
           std::pair<const save::PackageSectionRestoreResult*, std::size_t>>
      types;
  for (std::size_t i = 0; i < report.sections.size(); ++i) {
    const save::PackageSectionRestoreResult& result = report.sections[i];
    if (document.world()) {
      ++types.try_emplace({document.sections()[i].owner, result.detail}, &result, 0)
            .first->second.second;
    } else if (result.saved_version || is_failure(result.status)) {
      add(result.section, result);
    }
  }
  for (const auto& [type, outcome] : types) {
    add(fmt::format("{} ({})", type.first, outcome.second), *outcome.first);
  }
  out.print_table(std::move(rows));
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

class Migrator {
 public:
  Migrator(Context& context, const MigrateOptions& options)
      : context_(context), options_(options) {}

  Outcome run() {
    SAVE_TRY(targets, targets_of(options_));
    targets_ = targets;
    targets_.allow_exec = context_.options().allow_exec;
    targets_.step_changes = options_.destination.dry_run;
    SAVE_TRY(store, context_.open(options_.save));
    SAVE_TRY(slots, context_.select(store));
    SAVE_TRY(writer, Writer::prepare(context_, options_.destination, store, slots));
    if (!context_.has_project()) {
      context_.warn("no savetool.json here or above, so only the built-in steps run");
    }
    const Exit exit = context_.for_each(
        slots, [&](const save::Slot& slot) { return migrate_slot(store, writer, slot); });
    if (spared_ == slots.size()) {
      return save::Error{save::ErrorCode::Usage,
                         options_.save + ": nothing was selected; name its saves with --match"};
    }
    if (!store.names_one_slot()) {
      context_.out().print(fmt::format("{} {}, {} up to date, {} failed.", migrated_,
                                       options_.destination.dry_run ? "to migrate" : "migrated",
                                       current_, slots.size() - spared_ - migrated_ - current_));
    }
    return exit;
  }

 private:
  Outcome migrate_slot(const save::Store& store, const Writer& writer, const save::Slot& slot) {
    SAVE_TRY(bundle, slot.read());
    SAVE_TRY(document, context_.parse(slot, bundle));
    SAVE_TRY(report, save::migrate(document, context_.project(), targets_));
    const bool has_version = report.root && report.root->saved_version;
    if (!options_.destination.output && (!has_version || !report.results.empty()) &&
        context_.spares(store, bundle)) {
      const std::string message =
          slot.location() + ": left as it is, as " + std::string(kMayBeSettings);
      if (has_version) {
        return save::Error{save::ErrorCode::Refused, message};
      }
      context_.warn(message);
      ++spared_;
      return Exit::Done;
    }
    print_statuses(context_.out(), document, report);
    print_step_changes(context_.out(), report);
    const std::span<const save::Finding> of_steps =
        std::span(report.findings).subspan(document.findings().size());
    context_.announce(slot.location(), of_steps);
    print_particulars(context_.out(true), of_steps);
    if (!report.root && !document.world() && context_.has_project()) {
      context_.warn(slot.location() +
                    ": it has no ladder, as the project gives its root no version and versionPath");
    }
    const auto written =
        report.document ? writer.write(slot, bundle, *report.document) : refusal(slot, report);
    context_.report([&] {
      return migrate_json(slot.location(), report, written ? *written : std::nullopt,
                          written ? std::nullopt : std::optional(written.error()));
    });
    if (!written) {
      return context_.complain(written.error());
    }
    writer.print(context_.out(), *written);
    ++(report.results.empty() ? current_ : migrated_);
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
  std::size_t migrated_ = 0;
  std::size_t current_ = 0;
  std::size_t spared_ = 0;
};

}  // namespace

Outcome run_migrate(Context& context, const MigrateOptions& options) {
  if (is_same_place(options.report, options.destination.output)) {
    return save::Error{save::ErrorCode::Usage, "-o and --report name the same place"};
  }
  return with_report_file(context, options.report, options.save,
                          [&] { return Migrator(context, options).run(); });
}

}  // namespace savetool
