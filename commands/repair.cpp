#include "commands.hpp"
#include "render/json.hpp"
#include "writer.hpp"

namespace savetool {

Outcome run_repair(Context& context, const RepairOptions& options) {
  SAVE_TRY(store, context.open(options.save));
  SAVE_TRY(slots, context.select(store));
  SAVE_TRY(writer, Writer::prepare(context, options.destination, store, slots));
  return context.for_each(slots, [&](const save::Slot& slot) -> Outcome {
    SAVE_TRY(bundle, slot.read());
    SAVE_TRY(repair, save::repair(bundle, context.read_options(slot), options.salvage));
    if (options.destination.in_place && !repair.fixes.empty() &&
        context.spares(store, repair.document.bundle())) {
      return save::Error{save::ErrorCode::Refused,
                         slot.location() + ": left as it is, as " + std::string(kMayBeSettings)};
    }
    SAVE_TRY(written, writer.write(slot, bundle, repair.document));
    context.report([&] { return repair_json(repair, written); });
    const Console out = context.out();
    out.print(
        {{slot.location(), Style::Bold}, {repair.fixes.empty() ? ": nothing to repair" : ""}});
    for (const std::string& fix : repair.fixes) {
      out.print({{"  fixed  ", Style::Good}, {fix}});
    }
    for (const std::string& loss : repair.gone) {
      context.out(true).print({{"  gone   ", Style::Bad}, {loss}});
    }
    for (const std::string& doubt : repair.doubts) {
      context.warn(slot.location() + ": " + doubt);
    }
    writer.print(out, written);
    return Exit::Done;
  });
}

}  // namespace savetool
