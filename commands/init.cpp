// init and draft, which write a project file from sample saves.
#include <fmt/core.h>

#include <algorithm>

#include "commands.hpp"
#include "render/advice.hpp"
#include "terminal.hpp"

namespace savetool {
namespace {

// Of a larger store, `most` slots are read, evenly spread over it.
save::Result<std::vector<save::Document>> read_samples(Context& context,
                                                       const std::string& location,
                                                       std::size_t most = SIZE_MAX) {
  if (location.starts_with('@')) {
    SAVE_CHECK(context.loader.load_project());
  }
  SAVE_TRY(store, context.loader.open(location));
  SAVE_TRY(slots, context.loader.select(store));
  // A fixture's expected result was written by the steps and not by the game, so it is not a
  // sample.
  if (slots.size() > 1) {
    std::erase_if(slots,
                  [](const save::Slot& slot) { return slot.id().name.ends_with(".expected"); });
  }
  const std::size_t count = std::min(slots.size(), most);
  if (count < slots.size()) {
    context.printer.note(fmt::format(
        "{}: {} of its {} saves are used as samples. Add --match GLOB to choose them yourself",
        store.name(), count, slots.size()));
  }
  std::vector<save::Document> samples;
  for (std::size_t i = 0; i < count; ++i) {
    const save::Slot& slot = slots[i * slots.size() / count];
    SAVE_TRY(bundle, slot.read());
    SAVE_TRY(document, context.loader.parse(slot, bundle));
    samples.push_back(document);
  }
  return samples;
}

save::Result<save::Written> write_project(Context& context, const std::string& file,
                                          const save::ProjectDraft& draft, bool overwrite) {
  SAVE_TRY(store, save::Store::open(file));
  SAVE_TRY(slot, store.slot());
  if (slot.is_stream()) {
    context.printer.yield_stdout();
  }
  SAVE_TRY(outcome, slot.put(slot.location() == "-" ? for_output(draft.text) : draft.text,
                             {.overwrite = overwrite}));
  for (std::size_t i = 0; i < draft.notes.size(); ++i) {
    const auto hint = draft.hints.find(i);
    context.printer.note(hint == draft.hints.end()
                             ? draft.notes[i]
                             : with_advice(draft.notes[i], {&hint->second, 1}));
  }
  return save::Written{slot.location(), outcome};
}

std::string destination_text(const save::Written& written) {
  return written.location == "-" ? "to standard output" : written.location;
}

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

Outcome run_init(Context& context, const InitOptions& options) {
  std::vector<save::Document> samples;
  for (const std::string& location : options.saves) {
    SAVE_TRY(more, read_samples(context, location));
    samples.insert(samples.end(), more.begin(), more.end());
  }
  SAVE_TRY(draft, save::draft_project(samples, options.version_path));
  const std::string file =
      options.output.value_or(context.options.project.value_or("savetool.json"));
  SAVE_TRY(written, write_project(context, file, draft, context.options.overwrite));
  context.printer.report([&] { return json_reports().init(draft, samples.size(), written); });
  context.printer.out().print(
      {{"Wrote ", Style::Good},
       {destination_text(written) + " from " + plural(samples.size(), "save") + '.'}});
  return Exit::Done;
}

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
