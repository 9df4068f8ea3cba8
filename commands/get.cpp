#include <iostream>

#include "commands.hpp"
#include "terminal.hpp"

namespace savetool {

Outcome run_get(Context& context, const GetOptions& options) {
  SAVE_TRY(store, context.loader.open(options.save));
  SAVE_TRY(slots, context.loader.select(store));
  return context.failures.for_each(slots, [&](const save::Slot& slot) -> Outcome {
    SAVE_TRY(bundle, slot.read());
    SAVE_TRY(document, context.loader.parse(slot, bundle));
    SAVE_TRY(values, document.get(options.address));
    if (context.options.json) {
      context.printer.report([&] { return save::JsonReports::get(slot.location(), values); });
      return Exit::Done;
    }
    for (const save::FoundValue& value : values) {
      if (!store.names_one_slot()) {
        std::cout << save::printable(slot.id().name) << '\t';
      }
      std::cout << for_output(options.raw ? value.raw : value.json) << '\n';
    }
    return Exit::Done;
  });
}

}  // namespace savetool
