#include <fmt/core.h>

#include <map>

#include "commands.hpp"
#include "slot_loop.hpp"

namespace savetool {
namespace {

using RunCounts = std::map<std::string, std::size_t>;

std::string runs_text(const RunCounts& runs) {
  std::string names;
  for (const auto& [name, count] : runs) {
    names += fmt::format("{}{} ({})", names.empty() ? "" : ", ", name, plural(count, "slot"));
  }
  return names;
}

// Returns the store's only run. If there are several, the user must choose one.
save::Result<std::string> only_run(const Context& context, const save::Store& store) {
  RunCounts runs;
  const auto show_progress = [&](std::size_t slots, double /*fraction*/) {
    context.printer.show_progress(slots == 0 ? "" : "Looking for runs: " + plural(slots, "slot"));
    return true;
  };
  SAVE_CHECK(
      save::sweep(store,
                  {.globs = context.options.match,
                   .keep_going = show_progress,
                   .names = context.loader.slot_names()},
                  [&](const save::Slot& slot, const save::Slot& /*place*/, const auto& read) {
                    const auto record = read ? slot.last_run(*read) : read.error();
                    if (record && *record) {
                      ++runs[(*record)->run];
                    }
                    return save::SlotPlan();
                  }));
  if (runs.size() == 1) {
    return runs.begin()->first;
  }
  if (runs.empty()) {
    return save::Error{save::ErrorCode::NotFound,
                       store.name() + ": it has no run to undo; name one save to restore it alone"};
  }
  return save::Error{save::ErrorCode::Ambiguous,
                     store.name() + ": choose a run with --run: " + runs_text(runs)};
}

Outcome undo_run(Context& context, const save::Store& store) {
  SAVE_TRY(run, context.options.run ? *context.options.run : only_run(context, store));
  SlotLoop loop(context, store);
  loop.use_one_thread();
  RunCounts others;
  std::size_t restored = 0;
  std::size_t saved_since = 0;
  const auto plan = [&](const save::Slot& slot, const save::Slot& /*place*/,
                        const save::Bundle& bundle) -> save::Result<SlotLoop::Plan> {
    SAVE_TRY(record, slot.last_run(bundle));
    const bool of_run = record && record->run == run;
    if (record && !of_run) {
      ++others[record->run];
    }
    return SlotLoop::Plan{
        [&, of_run](const auto& written) -> Outcome {
          SAVE_CHECK(written);
          if (*written) {
            ++restored;
            context.printer.report([&] { return save::JsonReports::restore(slot.location()); });
            loop.out().print("Restored " + slot.location() + '.');
          } else if (of_run) {
            ++saved_since;
            return context.failures.fail(
                slot.location(),
                {save::ErrorCode::Refused,
                 slot.location() +
                     ": not restored, because it has been saved again since the run"});
          }
          return Exit::Done;
        },
        of_run ? record->before : std::nullopt, false};
  };
  SAVE_TRY(exit, loop.run(plan));
  if (restored + saved_since == 0 && exit == Exit::Done) {
    const std::string message =
        fmt::format("{}: nothing of the run {} is left to undo", store.name(), run);
    if (!context.options.shard) {
      return save::Error{
          save::ErrorCode::NotFound,
          message + (others.empty() ? "" : ". It has these runs: " + runs_text(others))};
    }
    context.printer.warn(message + " in this shard");
  }
  loop.print_summary(
      fmt::format("Run {}: {} restored, {} saved since.", run, restored, saved_since));
  return exit;
}

}  // namespace

Outcome run_restore(Context& context, const RestoreOptions& options) {
  SAVE_TRY(store, context.loader.open(options.save));
  if (!store.names_one_slot() || context.options.run || context.options.shard ||
      context.options.slots) {
    return undo_run(context, store);
  }
  SAVE_TRY(slots, context.loader.select(store));
  const save::Slot& slot = slots.front();
  SAVE_TRY(outcome, slot.restore_backup());
  context.printer.report([&] { return save::JsonReports::restore(slot.location()); });
  const bool was_missing = outcome == save::RestoreOutcome::ReplacedMissing;
  const bool was_damaged = outcome == save::RestoreOutcome::ReplacedDamaged;
  context.printer.out().print("Restored " + slot.location() +
                              (was_missing ? " from its backup."
                               : was_damaged
                                   ? " from its backup. The damaged bytes are kept beside that."
                                   : "; restoring again undoes this."));
  return Exit::Done;
}

}  // namespace savetool
