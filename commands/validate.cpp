#include <fmt/core.h>

#include <algorithm>

#include "commands.hpp"
#include "render/json.hpp"
#include "render/status_text.hpp"

namespace savetool {
namespace {

// Here damage is an answer, where for other commands it is a failure to give one.
save::Result<save::SaveCompatibilityReport> examine(const Context& context,
                                                    const save::Slot& slot) {
  const save::Result<save::Document> document = slot.load(context.read_options(slot));
  if (document) {
    if (!context.has_project() &&
        std::ranges::any_of(document->sections(),
                            [](const auto& section) { return section.version.has_value(); })) {
      context.note(slot.location() + ": with no project file, its sections' versions go unchecked");
    }
    return save::validate(*document, context.project(), context.step_options());
  }
  const save::Error& error = document.error();
  if (error.code != save::ErrorCode::Damaged) {
    return error;
  }
  return save::SaveCompatibilityReport{{{.code = "damaged",
                                         .severity = save::Severity::Error,
                                         .section = error.section,
                                         .message = error.message,
                                         .position = error.position}},
                                       {},
                                       {}};
}

}  // namespace

Outcome run_validate(Context& context, const ValidateOptions& options) {
  std::size_t seen = 0;
  std::size_t valid = 0;
  const auto validate_slot = [&](const save::Slot& slot) -> Outcome {
    ++seen;
    SAVE_TRY(report, examine(context, slot));
    context.report([&] { return validate_json(slot.location(), report); });
    const Console out = context.out(!report.valid());
    out.print({{slot.location(), Style::Bold},
               {": "},
               report.valid() ? Span{"valid", Style::Good} : Span{"invalid", Style::Bad}});
    print_findings(out, report.findings);
    valid += report.valid() ? 1U : 0U;
    return report.valid() ? Exit::Done : Exit::No;
  };
  const auto validate_location = [&](const std::string& location) -> Outcome {
    SAVE_TRY(store, context.open(location));
    SAVE_TRY(slots, context.select(store));
    return context.for_each(slots, validate_slot);
  };
  Exit worst = Exit::Done;
  for (const std::string& location : options.saves) {
    worst = std::max(worst, context.settle(location, validate_location(location)));
  }
  if (seen > 1) {
    context.out().print(fmt::format("{} of {} saves are valid.", valid, seen));
  }
  return worst;
}

}  // namespace savetool
