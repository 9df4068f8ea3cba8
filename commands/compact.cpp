#include <fmt/core.h>

#include "commands.hpp"
#include "render/json.hpp"
#include "render/world_text.hpp"
#include "writer.hpp"

namespace savetool {

Outcome run_compact(Context& context, const CompactOptions& options) {
  SAVE_TRY(store, context.open(options.save));
  SAVE_TRY(slots, context.select(store));
  SAVE_TRY(writer, Writer::prepare(context, options.destination, store, slots));
  std::size_t passed_over = 0;
  const Exit exit = context.for_each(slots, [&](const save::Slot& slot) -> Outcome {
    SAVE_TRY(bundle, slot.read());
    const auto compaction = save::wyrd::compact(bundle, context.read_options(slot));
    if (!compaction && !store.names_one_slot() && !bundle.has_log() &&
        compaction.error().code == save::ErrorCode::Usage) {
      context.note(compaction.error().message);
      ++passed_over;
      return Exit::Done;
    }
    SAVE_CHECK(compaction);
    context.announce(slot.location(), compaction->findings);
    SAVE_TRY(written, writer.write(slot, bundle, compaction->bundle));
    context.report([&] { return compact_json(slot.location(), *compaction, written); });
    const save::World& world = compaction->world;
    context.out().print(
        {{slot.location(), Style::Bold},
         {world.segments.empty()
              ? fmt::format(": tick {}, with no log", world.tick)
              : fmt::format(": tick {} -> {}", world.checkpoint_tick, world.tick)}});
    print_segments(context.out(), world, options.destination.in_place);
    writer.print(context.out(), written);
    return Exit::Done;
  });
  if (passed_over == slots.size()) {
    return save::Error{save::ErrorCode::Usage, options.save + ": it holds no Wyrd.Ecs checkpoint"};
  }
  return exit;
}

}  // namespace savetool
