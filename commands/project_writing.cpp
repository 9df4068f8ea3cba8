#include "project_writing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "render/advice.hpp"
#include "terminal.hpp"

namespace savetool {

save::Result<std::vector<save::Document>> read_samples(Context& context,
                                                       const std::string& location,
                                                       std::size_t most) {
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

}  // namespace savetool
