#include "commands.hpp"
#include "render/advice.hpp"
#include "terminal.hpp"

namespace savetool {

Outcome run_init(Context& context, const InitOptions& options) {
  std::vector<save::Document> samples;
  for (const std::string& location : options.saves) {
    if (location.starts_with('@')) {
      SAVE_CHECK(context.loader.load_project());
    }
    SAVE_TRY(store, context.loader.open(location));
    SAVE_TRY(slots, context.loader.select(store));
    for (const save::Slot& slot : slots) {
      SAVE_TRY(bundle, slot.read());
      SAVE_TRY(document, context.loader.parse(slot, bundle));
      samples.push_back(document);
    }
  }
  SAVE_TRY(draft, save::draft_project(samples, options.version_path));
  const std::string file =
      options.output.value_or(context.options.project.value_or("savetool.json"));
  SAVE_TRY(store, save::Store::open(file));
  SAVE_TRY(slot, store.slot());
  if (slot.is_stream()) {
    context.printer.yield_stdout();
  }
  SAVE_TRY(outcome, slot.put(slot.location() == "-" ? for_output(draft.text) : draft.text,
                             {.overwrite = context.options.overwrite}));
  for (std::size_t i = 0; i < draft.notes.size(); ++i) {
    const auto hint = draft.hints.find(i);
    context.printer.note(hint == draft.hints.end()
                             ? draft.notes[i]
                             : with_advice(draft.notes[i], {&hint->second, 1}));
  }
  context.printer.report(
      [&] { return json_reports().init(draft, samples.size(), {slot.location(), outcome}); });
  context.printer.out().print(
      {{"Wrote ", Style::Good},
       {slot.location() + " from " + plural(samples.size(), "save") + '.'}});
  return Exit::Done;
}

}  // namespace savetool
