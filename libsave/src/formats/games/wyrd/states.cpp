#include "formats/games/wyrd/states.hpp"

#include <algorithm>

#include "formats/formats.hpp"
#include "formats/games/wyrd/log.hpp"

namespace save::wyrd {

Result<void> visit_states(const Model& model, const std::string& section,
                          const StateVisitor& visit) {
  const auto is_other = [&](const Record& record) {
    return section.find(record.entity.text()) == std::string::npos;
  };
  const std::int32_t first_tick = model.log_summary()->checkpoint_tick;
  const Bytes* stored = model.bundle.find(Bundle::kMain);
  SAVE_TRY(checkpoint,
           stored == nullptr ? Checkpoint{first_tick} : read_checkpoint(stored->view()));
  std::erase_if(checkpoint.records, is_other);
  SAVE_TRY(log, read_log(model.bundle, first_tick, model.log_summary()->tick));
  std::erase_if(log.events, [&](const Event& event) { return is_other(event.record); });

  ReadOptions options = model.options;
  options.tick.reset();
  Bundle next(write_checkpoint(checkpoint));
  for (auto event = log.events.begin();;) {
    SAVE_TRY(read, read_model(next, options));
    const Document state(std::move(read));
    SAVE_CHECK(visit(state));
    if (event == log.events.end()) {
      return {};
    }
    const auto end = std::find_if(event, log.events.end(),
                                  [&](const Event& later) { return later.tick != event->tick; });
    next = Bundle(state.model().bytes);
    next.parts[Bundle::kLog + std::to_string(state.model().log_summary()->tick + 1)] =
        write_segment({event, end});
    event = end;
  }
}

}  // namespace save::wyrd
