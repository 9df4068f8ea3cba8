#include <algorithm>
#include <iostream>

#include "commands.hpp"
#include "terminal.hpp"

namespace savetool {
namespace {

struct WipeTarget {
  save::Slot slot;
  save::Bundle bundle;  // As listed: a slot that changes before the answer is not deleted.
  std::vector<std::string> items;
};

void spare(Context& context, const save::Slot& slot) {
  context.warn(slot.location() + ": left in place, as " + std::string(kMayBeSettings));
  context.report([&] { return save::JsonReports::wipe(slot.location(), {}, false); });
}

save::Result<std::vector<save::Slot>> local_saves(Context& context, const save::Store& folder,
                                                  const WipeOptions& options) {
  std::vector<save::Store> prefs;
  for (const std::string& location : options.prefs) {
    SAVE_TRY(store, context.open(location));
    prefs.push_back(store);
  }
  SAVE_TRY(found, folder.local_saves(context.options().match, prefs));
  for (const save::Slot& slot : found.doubtful) {
    spare(context, slot);
  }
  if (found.saves.empty() && found.doubtful.empty()) {
    return save::Error{
        save::ErrorCode::NotFound,
        options.save + (context.options().match.empty() ? ": it holds no saves"
                                                        : ": none of its saves fits --match")};
  }
  return found.saves;
}

// `chosen` says that the slot is known to be no settings.
save::Result<std::optional<WipeTarget>> condemn(Context& context, const save::Store& store,
                                                const save::Slot& slot, bool chosen) {
  SAVE_TRY(items, slot.belongings());
  SAVE_TRY(bundle, slot.read());
  if (!chosen && context.spares(store, slot, bundle)) {
    spare(context, slot);
    return std::optional<WipeTarget>();
  }
  if (!chosen && !store.may_be_save(slot, bundle)) {
    return save::Error{save::ErrorCode::Usage,
                       slot.location() + ": it does not look like a save, so wipe leaves it alone"};
  }
  return std::optional(WipeTarget{slot, bundle, items});
}

void list(const Console& out, const std::vector<WipeTarget>& doomed) {
  for (const WipeTarget& each : doomed) {
    for (const std::string& item : each.items) {
      out.print("  " + item);
    }
  }
}

bool confirmed(const Context& context, const std::vector<WipeTarget>& doomed) {
  if (!input_is_terminal() || !errors_are_terminal()) {
    context.out().print("Would delete:");
    list(context.out(), doomed);
    return false;
  }
  context.err().print("This deletes, for good:");
  list(context.err(), doomed);
  std::cerr << "Go ahead? [y/N] ";
  std::string answer;
  std::getline(std::cin, answer);
  return answer == "y" || answer == "Y" || answer == "yes";
}

}  // namespace

Outcome run_wipe(Context& context, const WipeOptions& options) {
  SAVE_TRY(store, context.open(options.save));
  SAVE_TRY(slots, options.all_local ? local_saves(context, store, options) : context.select(store));
  std::vector<WipeTarget> doomed;
  Exit worst = context.for_each(slots, [&](const save::Slot& slot) -> Outcome {
    SAVE_TRY(condemned, condemn(context, store, slot, options.all_local));
    if (condemned) {
      doomed.push_back(std::move(*condemned));
    }
    return Exit::Done;
  });
  if (doomed.empty()) {
    return worst != Exit::Done
               ? Outcome(worst)
               : save::Error{save::ErrorCode::Usage,
                             options.save + ": nothing was selected; name its saves with --match"};
  }
  if (!options.yes && !confirmed(context, doomed)) {
    for (const WipeTarget& each : doomed) {
      context.report(
          [&] { return save::JsonReports::wipe(each.slot.location(), each.items, false); });
    }
    context.warn("nothing was deleted; --yes deletes without asking");
    return std::max(worst, Exit::No);
  }
  for (const WipeTarget& each : doomed) {
    if (const save::Result<void> wiped = each.slot.wipe(each.bundle); !wiped) {
      worst = std::max(worst, context.fail(each.slot.location(), wiped.error()));
      continue;
    }
    context.report([&] { return save::JsonReports::wipe(each.slot.location(), each.items, true); });
    for (const std::string& item : each.items) {
      context.out().print("Deleted " + item);
    }
  }
  return worst;
}

}  // namespace savetool
