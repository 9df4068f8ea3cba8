#include "commands.hpp"
#include "render/json.hpp"

namespace savetool {

Outcome run_restore(Context& context, const RestoreOptions& options) {
  SAVE_TRY(store, context.open(options.save));
  SAVE_TRY(slot, store.slot());
  SAVE_CHECK(slot.restore());
  context.report([&] { return restore_json(slot.location()); });
  context.out().print("Restored " + slot.location() + "; restoring again undoes this.");
  return Exit::Done;
}

}  // namespace savetool
