#include "save/edit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "commands.hpp"
#include "render/advice.hpp"
#include "render/diff_text.hpp"
#include "render/status_text.hpp"
#include "report_file.hpp"
#include "slot_loop.hpp"
#include "where.hpp"
#include "written.hpp"

namespace savetool {
namespace {

class StoreEdit {
 public:
  StoreEdit(Context& context, const EditOptions& options, save::Fix fix, const save::Store& store)
      : context_(context), options_(options), fix_(std::move(fix)), loop_(context, store) {}

  Outcome run(const std::string& script) {
    const std::optional<std::string>& section = options_.fix.section;
    // With a section, the slots that lack it are left out.
    SAVE_CHECK(where_.parse(section ? options_.where.value_or("true") : options_.where, section));
    SAVE_CHECK(loop_.write_to(options_.destination));
    loop_.name_run("edit", fmt::format("{}\n{}\n{}", section.value_or(""),
                                       options_.where.value_or(""), script));
    if (options_.resume && (options_.destination.output || loop_.run_name().empty())) {
      return save::Error{
          save::ErrorCode::Usage,
          "--resume continues an interrupted edit of a store, so it needs a store and --in-place"};
    }
    if (options_.resume) {
      loop_.use_one_thread();
    }
    if (options_.destination.in_place) {
      loop_.refuse_repeats();
      loop_.finish_by("run the same command with --resume");
    }
    SAVE_TRY(exit, loop_.run([&](const auto&... about) { return plan(about...); }));
    loop_.print_summary(
        fmt::format("{} {}, {} unchanged, {}{} failed.", edited_,
                    options_.destination.dry_run ? "to edit" : "edited", unchanged_,
                    options_.resume ? fmt::format("{} edited earlier, ", done_earlier_) : "",
                    loop_.slots() - edited_ - unchanged_ - done_earlier_));
    return where_.finish(context_, exit);
  }

 private:
  using Stored = SlotLoop::Stored;

  save::Result<SlotLoop::Plan> plan(const save::Slot& slot, const save::Slot& place,
                                    const save::Bundle& bundle) {
    SAVE_TRY(document, save::Document::parse(bundle, context_.loader.read_options(slot)));
    SAVE_TRY(left_out, where_.leave_out(document));
    if (left_out && !loop_.copies_unchanged(*left_out)) {
      return std::move(*left_out);
    }
    SAVE_TRY(earlier, options_.resume ? slot.last_run(bundle) : std::optional<save::RunRecord>());
    if (earlier && earlier->run == loop_.run_name()) {
      return SlotLoop::Plan{[this](const Stored& /*nothing*/) {
        ++done_earlier_;
        return Exit::Done;
      }};
    }
    const save::EditReport same{document, {}, {}};
    SAVE_TRY(report, left_out ? same : fix_.apply(document, context_.loader.project()));
    const bool changes = !report.document || report.document->bytes() != document.bytes();
    const save::Result<save::Bundle> next =
        !report.document ? refusal(slot, report)
        : changes && !options_.destination.output &&
                context_.loader.must_keep_as_settings(loop_.store(), slot, bundle,
                                                      document.format())
            ? may_be_settings(slot)
            : to_write(slot, place, options_.destination, bundle, *report.document);
    const bool writes = next && (changes || options_.destination.output);
    report.document.reset();
    report.findings.insert(report.findings.begin(), document.findings().begin(),
                           document.findings().end());
    const std::size_t of_reading = document.findings().size();
    return SlotLoop::Plan{
        [this, &slot, changes, of_reading, done = std::move(report),
         why = next ? Stored(std::nullopt) : next.error()](const Stored& written) {
          return show(slot, done, of_reading, changes, why ? written : why);
        },
        writes ? std::optional(*next) : std::nullopt};
  }

  Exit show(const save::Slot& slot, const save::EditReport& report, std::size_t of_reading,
            bool changes, Stored written) {
    const bool is_one = loop_.store().names_one_slot();
    if (written && !*written && options_.destination.in_place) {
      written = std::optional(Written{{slot.location(), save::WriteOutcome::Unchanged}});
    }
    context_.printer.report([&] {
      return json_reports().edit(slot, report, written ? *written : std::nullopt,
                                 written ? nullptr : &written.error());
    });
    // A dry run is read to learn who is affected, so it names every slot.
    const Console out = options_.destination.dry_run ? context_.printer.out() : loop_.out();
    if (out.prints() && report.changes.has_changes()) {
      out.print(slot.location(), Style::Bold);
      // The notes on how lists were matched would be repeated for every slot.
      save::SaveDiffReport shown = report.changes;
      for (save::SaveDiffEntry& entry : shown.entries) {
        entry.matches.clear();
      }
      print_changes(out, shown, {.list_noise = true});
    } else if (changes && written) {
      out.print({{slot.location(), Style::Bold}, {": only the spelling or the order changes"}});
    }
    context_.printer.announce(slot.location(), report.findings);
    if (!written) {
      const save::Finding* error =
          save::first_error(std::span(report.findings).subspan(of_reading));
      error != nullptr ? loop_.summary().add_failure(slot, *error)
                       : loop_.summary().add_failure(slot, written.error());
      return context_.failures.print(written.error());
    }
    if (is_one) {
      if (!changes && !options_.destination.in_place) {
        out.print("The edit changes nothing in this save.");
      }
      print_written(out, *written, options_.destination.in_place);
    }
    ++(changes ? edited_ : unchanged_);
    return Exit::Done;
  }

  static save::Error refusal(const save::Slot& slot, const save::EditReport& report) {
    const save::Finding& first = *save::first_error(report.findings);
    const auto others =
        std::ranges::count(report.findings, save::Severity::Error, &save::Finding::severity) - 1;
    return {save::ErrorCode::Refused,
            fmt::format("{}: {}{}. Nothing was written", slot.location(), finding_text(first),
                        others > 0 ? fmt::format(" (and {} more; --json lists them)", others) : ""),
            first.section, first.position};
  }

  Context& context_;
  const EditOptions& options_;
  save::Fix fix_;
  SlotLoop loop_;
  Where where_;
  std::size_t edited_ = 0;
  std::size_t unchanged_ = 0;
  std::size_t done_earlier_ = 0;
};

}  // namespace

Outcome run_edit(Context& context, const EditOptions& options) {
  SAVE_CHECK(check_apart("-o", options.destination.output, options.report));
  return with_report_file(context, options.report, options.save, [&]() -> Outcome {
    if (options.ops.has_value() == options.lua.has_value()) {
      return save::Error{save::ErrorCode::Usage, "give one of --ops FILE and --lua FILE"};
    }
    const std::string& file = options.ops ? *options.ops : *options.lua;
    SAVE_TRY(script, context.loader.read_text(file));
    save::FixOptions settings = options.fix;
    settings.allow_exec = context.options.allow_exec;
    SAVE_TRY(fix,
             (options.ops ? save::Fix::from_ops : save::Fix::from_lua)(script, file, settings));
    for (const std::string& warning : fix.warnings()) {
      context.printer.warn(warning);
    }
    SAVE_TRY(store, context.loader.open(options.save));
    return StoreEdit(context, options, fix, store).run(script);
  });
}

}  // namespace savetool
