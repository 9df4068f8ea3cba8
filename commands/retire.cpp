#include <algorithm>

#include "commands.hpp"
#include "render/json.hpp"

namespace savetool {

Outcome run_retire(Context& context, const RetireOptions& options) {
  SAVE_TRY(store, context.open(options.save));
  SAVE_TRY(slot, store.slot());
  SAVE_TRY(before, slot.read());
  if (!store.may_be_save(slot, before)) {
    return save::Error{save::ErrorCode::Usage, slot.location() + ": it does not look like a save"};
  }
  const save::RetiredList old = save::read_retired(before);
  context.announce(slot.location(), old.findings);
  SAVE_TRY(after,
           options.undo ? save::unretire(before, options.ids) : save::retire(before, options.ids));
  SAVE_TRY(outcome, slot.replace(before, after));
  context.report(
      [&] { return retire_json({slot.location(), outcome}, save::read_retired(after).ids); });
  for (const std::string& id : options.ids) {
    const bool was_retired = std::ranges::count(old.ids, id) > 0;
    if (options.undo && !was_retired) {
      context.warn(id + " was not retired");
    } else {
      context.out().print(options.undo  ? id + " is no longer retired."
                          : was_retired ? id + " was retired already."
                                        : "Retired " + id + '.');
    }
  }
  return Exit::Done;
}

}  // namespace savetool
