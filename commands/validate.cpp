#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "commands.hpp"
#include "render/advice.hpp"
#include "render/status_text.hpp"
#include "slot_loop.hpp"
#include "where.hpp"

namespace savetool {
namespace {

bool has_warning(const save::SaveCompatibilityReport& report) {
  return std::ranges::count(report.findings, save::Severity::Warning, &save::Finding::severity) > 0;
}

class Validator {
 public:
  Validator(Context& context, Where& where) : context_(context), where_(where) {}

  Outcome visit(const std::string& location) {
    SAVE_TRY(store, context_.loader.open(location));
    SlotLoop loop(context_, store);
    Outcome outcome =
        loop.run([&](const save::Slot& slot, const save::Slot& /*place*/,
                     const save::Bundle& bundle) { return plan(loop, slot, bundle); });
    seen_ += loop.slots();
    left_out_ += loop.left_out();
    cut_short_ = cut_short_ || loop.was_cut_short();
    if (loop.slots() > 1) {
      loop.summary().print(context_.printer.out());
    }
    return outcome;
  }

  void print_totals() const {
    if (seen_ > 1 || left_out_ > 0) {
      context_.printer.out().print(
          fmt::format("{} of {} saves are valid{}.{}", valid_, seen_,
                      cut_short_ ? "; the rest were not reached" : "",
                      left_out_ > 0 ? fmt::format(" {} not selected.", left_out_) : ""));
    }
  }

 private:
  save::Result<SlotLoop::Plan> plan(SlotLoop& loop, const save::Slot& slot,
                                    const save::Bundle& bundle) {
    const auto document = save::Document::parse(bundle, context_.loader.read_options(slot));
    if (!document && document.error().code == save::ErrorCode::Damaged) {
      return SlotLoop::Plan{[&, error = document.error()](const auto& /*nothing*/) {
        return show(loop, slot, report_of_damage(loop.with_backups_named(slot, bundle, error)));
      }};
    }
    SAVE_CHECK(document);
    // If damage keeps the condition from running, the save is validated anyway, to report that
    // damage.
    auto left_out = where_.leave_out(*document);
    if (left_out && *left_out) {
      return std::move(**left_out);
    }
    SAVE_TRY(report,
             save::validate(*document, context_.loader.project(), context_.loader.step_options()));
    if (!left_out && (left_out.error().code != save::ErrorCode::Damaged || report.valid())) {
      return left_out.error();
    }
    StoreSummary::Versions versions = StoreSummary::versions_of(*document, report.root);
    if (loop.only_counts() && report.valid() && !has_warning(report)) {
      report = {};
    }
    return SlotLoop::Plan{[&, versions = std::move(versions),
                           found = std::move(report)](const auto& /*nothing*/) {
      if (!context_.loader.has_project() &&
          std::ranges::any_of(versions, [](const auto& each) { return !each.first.empty(); }) &&
          !std::exchange(noted_, true)) {
        context_.printer.note(
            slot.location() +
            ": the versions of its sections were not checked, because there is no project file");
      }
      loop.summary().add_versions(versions);
      return show(loop, slot, found);
    }};
  }

  Exit show(SlotLoop& loop, const save::Slot& slot, const save::SaveCompatibilityReport& report) {
    context_.printer.report([&] { return json_reports().validate(slot.location(), report); });
    if (const Console out = report.valid() && has_warning(report) ? context_.printer.out()
                                                                  : loop.out(!report.valid());
        out.prints()) {
      out.print({{slot.location(), Style::Bold},
                 {": "},
                 report.valid() ? Span{"valid", Style::Good} : Span{"invalid", Style::Bad}});
      print_findings(out, report.findings);
    }
    if (const save::Finding* error = save::first_error(report.findings)) {
      loop.summary().add_failure(slot, *error);
      return Exit::No;
    }
    ++valid_;
    return Exit::Done;
  }

  Context& context_;
  Where& where_;
  std::size_t left_out_ = 0;
  std::size_t seen_ = 0;
  std::size_t valid_ = 0;
  bool noted_ = false;
  bool cut_short_ = false;
};

}  // namespace

Outcome run_validate(Context& context, const ValidateOptions& options) {
  Where where;
  SAVE_CHECK(where.parse(options.where.lua, options.where.section));
  Validator validator(context, where);
  Exit worst = Exit::Done;
  for (const std::string& location : options.saves) {
    worst = std::max(worst, context.failures.exit_code(location, validator.visit(location)));
  }
  validator.print_totals();
  return where.finish(context, worst);
}

}  // namespace savetool
