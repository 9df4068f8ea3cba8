#include <algorithm>
#include <iostream>

#include "commands.hpp"
#include "terminal.hpp"

namespace savetool {
namespace {

struct WipeTarget {
  save::Slot slot;
  save::Bundle bundle;  // What the slot held when it was listed. If it changes, it is not deleted.
  std::vector<std::string> items;
};

void report_kept_as_settings(Context& context, const save::Slot& slot) {
  context.printer.warn(may_be_settings(slot, "not deleted").message);
  context.printer.report([&] { return save::JsonReports::wipe(slot.location(), {}, false); });
}

save::Result<std::vector<save::Slot>> local_saves(Context& context, const save::Store& folder,
                                                  const WipeOptions& options) {
  std::vector<save::Store> prefs;
  for (const std::string& location : options.prefs) {
    SAVE_TRY(store, context.loader.open(location));
    prefs.push_back(store);
  }
  SAVE_TRY(found, folder.local_saves(context.options.match, prefs));
  for (const save::Slot& slot : found.doubtful) {
    report_kept_as_settings(context, slot);
  }
  if (found.saves.empty() && found.doubtful.empty()) {
    return save::Error{
        save::ErrorCode::NotFound,
        options.save + (context.options.match.empty() ? ": it holds no saves"
                                                      : ": none of its saves matches --match")};
  }
  return found.saves;
}

// `is_known_save` says that the slot is known not to hold settings.
save::Result<std::optional<WipeTarget>> wipe_target_for(Context& context, const save::Store& store,
                                                        const save::Slot& slot,
                                                        bool is_known_save) {
  SAVE_TRY(items, slot.belongings());
  SAVE_TRY(bundle, slot.read());
  if (!is_known_save && context.loader.must_keep_as_settings(store, slot, bundle)) {
    report_kept_as_settings(context, slot);
    return std::optional<WipeTarget>();
  }
  if (!is_known_save && !store.may_be_save(slot, bundle)) {
    return save::Error{save::ErrorCode::Usage,
                       slot.location() + ": it does not look like a save, so wipe leaves it alone"};
  }
  return std::optional(WipeTarget{slot, bundle, items});
}

void print_items(const Console& out, const std::vector<WipeTarget>& targets) {
  for (const WipeTarget& each : targets) {
    for (const std::string& item : each.items) {
      out.print("  " + item);
    }
  }
}

bool confirmed(const Context& context, const std::vector<WipeTarget>& targets) {
  if (!input_is_terminal() || !errors_are_terminal()) {
    context.printer.out().print("Would delete:");
    print_items(context.printer.out(), targets);
    return false;
  }
  context.printer.err().print("This permanently deletes:");
  print_items(context.printer.err(), targets);
  std::cerr << "Go ahead? [y/N] ";
  std::string answer;
  std::getline(std::cin, answer);
  return answer == "y" || answer == "Y" || answer == "yes";
}

Exit wipe_targets(Context& context, std::span<const WipeTarget> targets) {
  std::vector<std::pair<save::Slot, save::Bundle>> slots;
  slots.reserve(targets.size());
  for (const WipeTarget& each : targets) {
    slots.emplace_back(each.slot, each.bundle);
  }
  Exit worst = Exit::Done;
  save::wipe_all(slots, [&](std::size_t index, const save::Result<void>& wiped) {
    const WipeTarget& each = targets[index];
    if (!wiped) {
      worst = std::max(worst, context.failures.fail(each.slot.location(), wiped.error()));
      return;
    }
    context.printer.report(
        [&] { return save::JsonReports::wipe(each.slot.location(), each.items, true); });
    for (const std::string& item : each.items) {
      context.printer.out().print("Deleted " + item);
    }
  });
  return worst;
}

}  // namespace

Outcome run_wipe(Context& context, const WipeOptions& options) {
  SAVE_TRY(store, context.loader.open(options.save));
  SAVE_TRY(slots,
           options.all_local ? local_saves(context, store, options) : context.loader.select(store));
  std::vector<WipeTarget> targets;
  const auto add_target = [&](const save::Slot& slot) -> Outcome {
    SAVE_TRY(target, wipe_target_for(context, store, slot, options.all_local));
    if (target) {
      targets.push_back(std::move(*target));
    }
    return Exit::Done;
  };
  Exit worst = Exit::Done;
  store.read_together([&] { worst = context.failures.for_each(slots, add_target); });
  if (targets.empty()) {
    return worst != Exit::Done
               ? Outcome(worst)
               : save::Error{
                     save::ErrorCode::Usage,
                     options.save +
                         ": every file was skipped. Add --match GLOB to say which files are saves"};
  }
  if (!options.yes && !confirmed(context, targets)) {
    for (const WipeTarget& each : targets) {
      context.printer.report(
          [&] { return save::JsonReports::wipe(each.slot.location(), each.items, false); });
    }
    context.printer.warn("nothing was deleted. Add --yes to delete without being asked");
    return std::max(worst, Exit::No);
  }
  return std::max(worst, wipe_targets(context, targets));
}

}  // namespace savetool
