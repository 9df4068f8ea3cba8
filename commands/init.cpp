#include "commands.hpp"
#include "render/json.hpp"
#include "terminal.hpp"

namespace savetool {

Outcome run_init(Context& context, const InitOptions& options) {
  std::vector<save::Document> samples;
  for (const std::string& location : options.saves) {
    SAVE_CHECK(location.starts_with('@') ? context.load_project() : save::Result<void>());
    SAVE_TRY(store, context.open(location));
    SAVE_TRY(slots, context.select(store));
    for (const save::Slot& slot : slots) {
      SAVE_TRY(bundle, slot.read());
      SAVE_TRY(document, context.parse(slot, bundle));
      samples.push_back(document);
    }
  }
  SAVE_TRY(draft, save::draft_project(samples, options.version_path));
  const std::string file =
      options.output.value_or(context.options().project.value_or("savetool.json"));
  SAVE_TRY(store, save::Store::open(file));
  SAVE_TRY(slot, store.slot());
  if (slot.is_stream()) {
    context.yield_stdout();
  }
  SAVE_TRY(outcome, slot.put(slot.location() == "-" ? for_output(draft.text) : draft.text,
                             {.overwrite = context.options().overwrite}));
  for (const std::string& note : draft.notes) {
    context.note(note);
  }
  context.report(
      [&] { return init_json({slot.location(), outcome}, samples.size(), draft.notes); });
  context.out().print({{"Wrote ", Style::Good},
                       {slot.location() + " from " + plural(samples.size(), "save") + '.'}});
  return Exit::Done;
}

}  // namespace savetool
