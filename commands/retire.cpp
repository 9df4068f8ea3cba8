#include <algorithm>

#include "commands.hpp"
#include "slot_loop.hpp"

namespace savetool {
namespace {

void print_retired(const Context& context, const Console& out, const RetireOptions& options,
                   const save::RetiredList& old) {
  for (const std::string& id : options.ids) {
    const bool was_retired = std::ranges::count(old.ids, id) > 0;
    if (options.undo && !was_retired) {
      context.printer.warn(id + " was not retired");
    } else {
      out.print(options.undo  ? id + " is no longer retired."
                : was_retired ? id + " was retired already."
                              : "Retired " + id + '.');
    }
  }
}

}  // namespace

Outcome run_retire(Context& context, const RetireOptions& options) {
  SAVE_TRY(store, context.loader.open_selected(options.save));
  SlotLoop loop(context, store);
  std::string about = options.undo ? "undo" : "";
  for (const std::string& id : options.ids) {
    about += '\n' + id;
  }
  loop.name_run("retire", about);
  return loop.run_edits([&](const save::Slot& slot, const save::Slot& /*place*/,
                            const save::Bundle& before) -> save::Result<SlotLoop::Plan> {
    if (!store.may_be_save(slot, before)) {
      return save::Error{save::ErrorCode::Usage,
                         slot.location() + ": it does not look like a save"};
    }
    SAVE_TRY(after, options.undo ? save::unretire(before, options.ids)
                                 : save::retire(before, options.ids));
    const auto finish = [&, after](const SlotLoop::Stored& written) -> Outcome {
      const save::RetiredList old = save::read_retired(before);
      context.printer.announce(slot.location(), old.findings);
      SAVE_CHECK(written);
      context.printer.report(
          [&] { return save::JsonReports::retire(save::read_retired(after).ids, **written); });
      if (!store.names_one_slot()) {
        loop.out().print(slot.location(), Style::Bold);
      }
      print_retired(context, loop.out(), options, old);
      return Exit::Done;
    };
    return SlotLoop::Plan{.finish = finish, .write = after, .read_is_sound = false};
  });
}

}  // namespace savetool
