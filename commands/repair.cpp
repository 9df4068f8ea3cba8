#include "commands.hpp"
#include "slot_loop.hpp"
#include "written.hpp"

namespace savetool {
namespace {

void print_repair(Context& context, SlotLoop& loop, const save::Slot& slot,
                  const save::Repair& repair) {
  const Console out = loop.out();
  out.print({{slot.location(), Style::Bold}, {repair.fixes.empty() ? ": nothing to repair" : ""}});
  for (const std::string& fix : repair.fixes) {
    out.print({{"  fixed  ", Style::Good}, {fix}});
  }
  if (!repair.gone.empty() && !out.prints()) {
    loop.out(true).print(slot.location(), Style::Bold);
  }
  for (const std::string& loss : repair.gone) {
    loop.out(true).print({{"  gone   ", Style::Bad}, {loss}});
  }
  for (const std::string& doubt : repair.doubts) {
    context.printer.warn(slot.location() + ": " + doubt);
  }
}

}  // namespace

Outcome run_repair(Context& context, const RepairOptions& options) {
  SAVE_TRY(store, context.loader.open(options.save));
  SlotLoop loop(context, store);
  SAVE_CHECK(loop.write_to(options.destination));
  loop.name_run("repair", options.salvage ? "salvage" : "");
  return loop.run_edits([&](const save::Slot& slot, const save::Slot& place,
                            const save::Bundle& bundle) -> save::Result<SlotLoop::Plan> {
    SAVE_TRY(repair, save::repair(bundle, context.loader.read_options(slot), options.salvage));
    if (options.destination.in_place && !repair.fixes.empty() &&
        context.loader.must_keep_as_settings(store, slot, repair.document.bundle(),
                                             repair.document.format())) {
      return may_be_settings(slot);
    }
    SAVE_TRY(next, to_write(slot, place, options.destination, bundle, repair.document));
    const auto finish = [&, repair](const SlotLoop::Stored& written) -> Outcome {
      SAVE_CHECK(written);
      context.printer.report([&] { return save::JsonReports::repair(repair, *written); });
      print_repair(context, loop, slot, repair);
      print_written(loop.out(), *written, options.destination.in_place);
      return Exit::Done;
    };
    return SlotLoop::Plan{.finish = finish, .write = next, .read_is_sound = false};
  });
}

}  // namespace savetool
