#include <fmt/core.h>

#include "commands.hpp"
#include "render/json.hpp"
#include "render/world_text.hpp"
#include "tour.hpp"
#include "written.hpp"

namespace savetool {

Outcome run_compact(Context& context, const CompactOptions& options) {
  SAVE_TRY(store, context.open(options.save));
  Tour tour(context, store);
  SAVE_CHECK(tour.write_to(options.destination));
  tour.name_run("compact", "");
  std::size_t passed_over = 0;
  const auto plan = [&](const save::Slot& slot, const save::Slot& place,
                        const save::Bundle& bundle) -> save::Result<Tour::Plan> {
    const auto compaction = save::wyrd::compact(bundle, context.read_options(slot));
    if (!compaction && !store.names_one_slot() && !bundle.has_log() &&
        compaction.error().code == save::ErrorCode::Usage) {
      return Tour::Plan{[&, why = compaction.error().message](const Tour::Stored& /*nothing*/) {
        context.note(why);
        ++passed_over;
        return Exit::Done;
      }};
    }
    SAVE_CHECK(compaction);
    const auto finish = [&, compaction](const Tour::Stored& written) -> Outcome {
      context.announce(slot.location(), compaction->findings);
      SAVE_CHECK(written);
      context.report([&] { return compact_json(slot.location(), *compaction, *written); });
      const save::World& world = compaction->world;
      const Console out = tour.out();
      out.print({{slot.location(), Style::Bold},
                 {world.segments.empty()
                      ? fmt::format(": tick {}, with no log", world.tick)
                      : fmt::format(": tick {} -> {}", world.checkpoint_tick, world.tick)}});
      print_segments(out, world, options.destination.in_place);
      print_written(out, *written, options.destination.in_place);
      return Exit::Done;
    };
    return Tour::Plan{finish, options.destination.output ? copy_for(place, compaction->bundle)
                                                         : compaction->bundle};
  };
  SAVE_TRY(exit, tour.run_edits(plan));
  if (passed_over == tour.slots() && !context.options().shard) {
    return save::Error{save::ErrorCode::Usage, options.save + ": it holds no Wyrd.Ecs checkpoint"};
  }
  return exit;
}

}  // namespace savetool
