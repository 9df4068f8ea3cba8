#include <fmt/core.h>

#include "commands.hpp"
#include "render/advice.hpp"
#include "render/world_text.hpp"
#include "slot_loop.hpp"
#include "written.hpp"

namespace savetool {

Outcome run_compact(Context& context, const CompactOptions& options) {
  SAVE_TRY(store, context.loader.open(options.save));
  SlotLoop loop(context, store);
  SAVE_CHECK(loop.write_to(options.destination));
  loop.name_run("compact", "");
  std::size_t skipped = 0;
  const auto plan = [&](const save::Slot& slot, const save::Slot& place,
                        const save::Bundle& bundle) -> save::Result<SlotLoop::Plan> {
    const auto compaction = save::wyrd::compact(bundle, context.loader.read_options(slot));
    if (!compaction && !store.names_one_slot() && !bundle.has_log() &&
        compaction.error().code == save::ErrorCode::Usage) {
      return SlotLoop::Plan{
          [&, why = with_advice(compaction.error())](const SlotLoop::Stored& /*nothing*/) {
            context.printer.note(why);
            ++skipped;
            return Exit::Done;
          }};
    }
    SAVE_CHECK(compaction);
    const auto finish = [&, compaction](const SlotLoop::Stored& written) -> Outcome {
      context.printer.announce(slot.location(), compaction->findings);
      SAVE_CHECK(written);
      context.printer.report(
          [&] { return json_reports().compact(slot.location(), *compaction, *written); });
      const save::World& world = compaction->world;
      const Console out = loop.out();
      out.print({{slot.location(), Style::Bold},
                 {world.segments.empty()
                      ? fmt::format(": tick {}, with no log", world.tick)
                      : fmt::format(": tick {} -> {}", world.checkpoint_tick, world.tick)}});
      print_segments(out, world, options.destination.in_place);
      print_written(out, *written, options.destination.in_place);
      return Exit::Done;
    };
    return SlotLoop::Plan{finish, options.destination.output ? copy_for(place, compaction->bundle)
                                                             : compaction->bundle};
  };
  SAVE_TRY(exit, loop.run_edits(plan));
  if (skipped == loop.slots() && !context.options.shard) {
    return save::Error{
        save::ErrorCode::Usage,
        options.save + ": it is not a Wyrd.Ecs checkpoint, so there is no log to merge"};
  }
  return exit;
}

}  // namespace savetool
