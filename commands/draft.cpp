#include <fmt/core.h>

#include "commands.hpp"
#include "project_writing.hpp"
#include "render/advice.hpp"

namespace savetool {
namespace {

void print_step(const Console& out, const save::DraftedStep& step) {
  out.print(fmt::format("{} {} -> {}", step.package_id.value_or("root"), step.from_version.text(),
                        step.to_version.text()),
            Style::Bold);
  for (const save::DraftedOp& op : step.ops) {
    if (!op.is_candidate) {
      out.print_wrapped({{"  " + op.summary}, {"  (" + op.evidence + ')', Style::Dim}}, 6);
    }
  }
  for (const std::string& question : step.todo) {
    out.print_wrapped({{"  todo: ", Style::Changed}, {question}}, 6);
  }
}

void print_draft(const Console& out, const save::StepsDraft& draft, const save::Written& written) {
  std::size_t todo = 0;
  std::size_t plain = 0;
  for (const save::DraftedStep& step : draft.steps) {
    todo += step.todo.size();
    if (step.ops.empty() && step.todo.empty()) {
      ++plain;
    } else {
      print_step(out, step);
    }
  }
  if (plain > 0) {
    out.print(plural(plain, "step") + (plain == 1 ? " only raises" : " only raise") +
              " the version.");
  }
  if (draft.differences.empty()) {
    out.print(draft.steps.empty()
                  ? "The saves need no new step."
                  : "After the ops, the older saves have the shape of the newer ones.");
  } else {
    out.print(draft.steps.empty() ? "The version is the same, but the saves differ in shape:"
                                  : "After the ops, the older saves still differ in shape:",
              Style::Changed);
  }
  for (const std::string& difference : draft.differences) {
    out.print_wrapped({{"  " + difference}}, 6);
  }
  out.print(
      {{written.outcome == save::WriteOutcome::Unchanged ? "Unchanged: " : "Wrote ", Style::Good},
       {fmt::format("{}, with {}{}.", destination_text(written),
                    plural(draft.steps.size(), "new step"),
                    todo > 0 ? " and " + plural(todo, "todo") + " to resolve" : "")}});
}

}  // namespace

Outcome run_draft(Context& context, const DraftOptions& options) {
  constexpr std::size_t kMostSamples = 200;
  const bool has_base = options.in_place || context.options.project;
  if (has_base) {
    SAVE_CHECK(context.loader.load_project());
  }
  SAVE_TRY(earlier, read_samples(context, options.earlier, kMostSamples));
  SAVE_TRY(later, read_samples(context, options.later, kMostSamples));
  const save::Project base = has_base ? context.loader.project() : save::Project();
  SAVE_TRY(draft, save::draft_steps(earlier, later, base, options.version_path));
  const std::string file =
      options.output.value_or(base.file().empty() ? "savetool.json" : base.file());
  SAVE_TRY(written, write_project(context, file, draft.project,
                                  options.in_place || context.options.overwrite));
  context.printer.report([&] { return json_reports().draft(draft, written); });
  print_draft(context.printer.out(), draft, written);
  return Exit::Done;
}

}  // namespace savetool
