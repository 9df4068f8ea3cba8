#include <fmt/core.h>

#include <algorithm>

#include "commands.hpp"
#include "render/advice.hpp"
#include "render/files_text.hpp"
#include "render/next_command.hpp"
#include "render/outline_text.hpp"
#include "render/status_text.hpp"
#include "render/values.hpp"
#include "render/world_text.hpp"
#include "slot_loop.hpp"

namespace savetool {
namespace {

std::string kind_text(const save::Document& document, const save::SaveCompatibilityReport& report) {
  const auto& version = report.root ? report.root->saved_version : document.version();
  if (document.world()) {
    return fmt::format("{}, tick {}", document.format(), document.world()->tick);
  }
  std::string text = std::string(document.format()) + (version ? " " + version_text(version) : "");
  const std::size_t innermost = text.size();
  for (const std::string& wrapper : document.wrappers()) {
    text.insert(innermost, " in " + wrapper);
  }
  return text;
}

std::string count_text(const save::Document& document) {
  const std::size_t sections = document.sections().size();
  if (!document.world()) {
    return sections == 0 ? "" : plural(sections, document.has_files() ? "file" : "section");
  }
  const std::size_t entities = save::wyrd::count_entities(document);
  return fmt::format("{} of {} {}", plural(sections, "record"), entities,
                     entities == 1 ? "entity" : "entities");
}

void print_companions(const Console& out, const save::Document& document) {
  if (document.world() && !document.world()->segments.empty()) {
    out.print(fmt::format("  checkpoint at tick {}", document.world()->checkpoint_tick));
    print_segments(out, *document.world());
  }
  for (const auto& [part, bytes] : document.bundle().parts) {
    if (!part.empty() && !save::Bundle::log_start(part)) {
      out.print(fmt::format("  companion {}, {}", part, size_text(bytes.size())));
    }
  }
}

void print_sections(const Context& context, const save::Document& document,
                    const save::SaveCompatibilityReport& report) {
  std::vector<Line> rows;
  const auto add_status = [&](const save::PackageSectionRestoreResult& result) {
    rows.back().push_back(status_span(result.status));
    rows.back().push_back({is_failure(result.status) ? "" : result.detail, Style::Dim});
  };
  if (report.root && report.root->status != save::PackageSectionRestoreStatus::Restored) {
    rows.push_back({{"root"}, {version_text(report.root->saved_version)}, {""}});
    add_status(*report.root);
  }
  const StatusIndex statuses(report, context.loader.has_project());
  const auto add_row = [&](Line row, const save::Section& section) {
    rows.push_back(std::move(row));
    if (const auto* result = statuses.find(section.id);
        result != nullptr && (section.version || is_failure(result->status))) {
      add_status(*result);
    }
  };
  if (document.world()) {
    for (const save::wyrd::TypeCount& type : save::wyrd::count_types(document)) {
      add_row({{type.first->owner},
               {plural(type.count, type.first->note)},
               {size_text(type.bytes)},
               {version_text(type.first->version)}},
              *type.first);
    }
  } else {
    for (const save::Section& section : document.sections()) {
      add_row({{section.id},
               {section.version ? version_text(section.version) : section.note},
               {size_text(document.payload_size(section))}},
              section);
    }
  }
  context.printer.out().print_table(std::move(rows));
}

// A plain save has no sections, and shows the top of its tree instead.
void print_members(const Console& out, const save::Document& document) {
  constexpr std::size_t kMostShown = 30;
  const auto members = document.get({"*"});
  if (!members) {
    return;
  }
  std::vector<Line> rows;
  for (std::size_t i = 0; i < std::min(members->size(), kMostShown); ++i) {
    const save::FoundValue& member = (*members)[i];
    rows.push_back({{member.path},
                    {size_text(member.json.size())},
                    {value_text(member.json, Length::Short), Style::Dim}});
  }
  out.print_table(std::move(rows));
  if (members->size() > kMostShown) {
    out.print(fmt::format("  and {} more", members->size() - kMostShown));
  }
}

void print_save(const Context& context, const save::Document& document,
                const save::SaveCompatibilityReport& report, const Outline& outline,
                bool with_sections, bool lists_all) {
  const Console out = context.printer.out();
  const std::string count = count_text(document);
  out.print({{document.name(), Style::Bold},
             {fmt::format(": {}, {}{}", kind_text(document, report),
                          size_text(document.bytes().size()), count.empty() ? "" : ", " + count)}});
  if (with_sections) {
    document.has_files() ? print_files(out, document, report, lists_all)
                         : print_sections(context, document, report);
  }
  const bool is_plain = std::ranges::any_of(save::formats(), [&](const save::FormatInfo& format) {
    return format.id == document.format() && !format.has_sections;
  });
  if (with_sections && is_plain && outline.tree.empty() && outline.sizes.empty()) {
    print_members(out, document);
  }
  print_companions(out, document);
  std::vector<save::Finding> problems = report.findings;
  std::erase_if(problems, [](const auto& found) { return found.severity == save::Severity::Info; });
  print_findings(out, problems);
  print_outline(out, outline);
}

Line slot_row(const save::Slot& slot, const save::Document& document,
              const save::SaveCompatibilityReport& report) {
  Span state{""};
  if (const save::Finding* error = save::first_error(report.findings)) {
    state = {finding_text(*error), Style::Bad};
  } else if (std::ranges::count(report.findings, "needs-migration", &save::Finding::code) > 0) {
    state = {"needs migration", Style::Changed};
  }
  return {{slot.id().name},
          {kind_text(document, report)},
          {size_text(document.bytes().size())},
          {count_text(document)},
          state};
}

bool has_start(const InspectOptions& options) {
  return options.path || options.section;
}

OutlineScope scope_of(const Context& context, const InspectOptions& options,
                      const save::Document& document) {
  return {document, context.loader.project(),
          has_start(options)
              ? std::optional(save::Address{options.path.value_or(""), options.section})
              : std::nullopt};
}

save::Result<Outline> outline_of(const Context& context, const InspectOptions& options,
                                 const save::Document& document) {
  constexpr std::size_t kDepthFromStart = 2;
  const OutlineScope scope = scope_of(context, options, document);
  SAVE_TRY(tree, options.depth || (scope.start && !options.sizes)
                     ? tree_of(scope, options.depth.value_or(kDepthFromStart), options.all)
                     : std::vector<TreeLine>());
  SAVE_TRY(sizes, options.sizes ? sizes_of(scope, options.all) : std::vector<PathSize>());
  return Outline{std::move(tree), std::move(sizes)};
}

// git uses this output as a textconv, so it leaves out the name of a single save, and does not
// validate it.
Outcome print_flat(Context& context, const InspectOptions& options, const save::Document& document,
                   bool is_one_of_several) {
  std::vector<save::FoundValue> values;
  const Console out = context.printer.out();
  const std::string prefix = is_one_of_several ? document.name() + ": " : "";
  SAVE_CHECK(
      for_each_flat(scope_of(context, options, document), [&](const save::FoundValue& value) {
        out.print(prefix + value.path + " = " + value.json);
        if (context.options.json) {
          values.push_back(value);
        }
      }));
  context.printer.report([&] { return save::JsonReports::get(document.name(), values); });
  return Exit::Done;
}

class Inspector {
 public:
  Inspector(Context& context, const InspectOptions& options, const save::Store& store)
      : context_(context),
        options_(options),
        loop_(context, store),
        in_detail_(store.names_one_slot() || options.depth || options.sizes || options.flat ||
                   has_start(options)) {}

  Outcome run() {
    SAVE_TRY(exit, loop_.run([&](const save::Slot& slot, const save::Slot& /*place*/,
                                 const save::Bundle& bundle) {
      const save::Result<SlotLoop::Plan> planned = plan(slot, bundle);
      return planned ? *planned
                     : SlotLoop::Plan{[&, error = planned.error()](const auto& /*nothing*/) {
                         add_row({{slot.id().name}, {"unreadable", Style::Bad}});
                         next_ = next_after(slot.location(), error);
                         return loop_.with_backups_named(slot, bundle, error);
                       }};
    }));
    if (!in_detail_) {
      const bool is_long = has_heading_;
      print_rows(": " + plural(loop_.slots(), "slot"));
      if (is_long) {
        loop_.print_summary(plural(loop_.slots(), "slot") + '.');
      } else if (loop_.slots() > 1) {
        loop_.summary().print(context_.printer.out());
      }
    }
    if (next_ && loop_.store().names_one_slot() && !context_.options.json &&
        !context_.options.quiet) {
      context_.printer.err().print(next_->purpose + ':', Style::Dim);
      context_.printer.err().print("  " + next_->command);
    }
    return exit;
  }

 private:
  // Someone with a project file, or who has asked for details, knows the save already.
  bool is_first_look() const {
    return !context_.loader.has_project() && options_.saves.size() == 1 && !options_.depth &&
           !options_.sizes && !options_.all && !has_start(options_);
  }

  NextCommand closer_look(const std::string& location) const {
    return {"To see more of it, run",
            shell_command(context_.loader.with_read_options(
                {"savetool", "inspect", as_argument(location), "--depth", "2"}))};
  }

  save::Result<SlotLoop::Plan> plan(const save::Slot& slot, const save::Bundle& bundle) {
    SAVE_TRY(document, save::Document::parse(bundle, context_.loader.read_options(slot)));
    if (options_.flat) {
      return SlotLoop::Plan{[this, document](const auto& /*nothing*/) {
        return print_flat(context_, options_, document,
                          !loop_.store().names_one_slot() || options_.saves.size() > 1);
      }};
    }
    SAVE_TRY(report,
             save::validate(document, context_.loader.project(), context_.loader.step_options()));
    SAVE_TRY(outline, outline_of(context_, options_, document));
    return SlotLoop::Plan{[this, &slot, document, found = std::move(report),
                           shown = std::move(outline)](const auto& /*nothing*/) {
      return show(slot, document, found, shown);
    }};
  }

  Exit show(const save::Slot& slot, const save::Document& document,
            const save::SaveCompatibilityReport& report, const Outline& outline) {
    context_.printer.report([&] {
      return json_reports().inspect(document, report,
                                    details_of(outline, context_.loader.has_project()));
    });
    if (in_detail_) {
      print_save(context_, document, report, outline, !has_start(options_), options_.all);
      if (is_first_look() && report.valid() && !slot.is_stream()) {
        next_ = closer_look(slot.location());
      }
    } else {
      add_row(slot_row(slot, document, report));
      loop_.summary().add_versions(StoreSummary::versions_of(document, report.root));
    }
    if (const save::Finding* error = save::first_error(report.findings)) {
      loop_.summary().add_failure(slot, *error);
    }
    return report.valid() ? Exit::Done : Exit::No;
  }

  // A long table is aligned and printed in batches of rows.
  void add_row(Line row) {
    constexpr std::size_t kRowsAtOnce = 500;
    if (rows_.size() == kRowsAtOnce) {
      print_rows("");
    }
    if (!in_detail_) {
      rows_.push_back(std::move(row));
    }
  }

  void print_rows(const std::string& count) {
    if (!std::exchange(has_heading_, true)) {
      context_.printer.out().print({{loop_.store().name(), Style::Bold}, {count}});
    }
    context_.printer.out().print_table(std::exchange(rows_, {}));
  }

  Context& context_;
  const InspectOptions& options_;
  SlotLoop loop_;
  bool in_detail_;
  bool has_heading_ = false;
  std::vector<Line> rows_;
  std::optional<NextCommand> next_;
};

}  // namespace

Outcome run_inspect(Context& context, const InspectOptions& options) {
  Exit worst = Exit::Done;
  for (const std::string& location : options.saves) {
    const save::Result<save::Store> store = context.loader.open(location);
    worst = std::max(
        worst, context.failures.exit_code(
                   location, store ? Inspector(context, options, *store).run() : store.error()));
  }
  return worst;
}

}  // namespace savetool
