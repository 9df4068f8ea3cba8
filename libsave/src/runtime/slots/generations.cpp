#include "runtime/slots/generations.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "os/storage_errors.hpp"

namespace save {
namespace {

const char* infix_of(Generation kind) {
  return kind == Generation::Autosave ? ".autosave-" : ".backup-";
}

int count_of(Generation kind, const SaveBackendSettings& settings) {
  return kind == Generation::Autosave ? settings.autosaves : settings.backups;
}

// Returns those of the slot's autosaves and backups that are not empty, and then `main` unless it
// is empty. Fails if all are empty.
Result<std::vector<std::pair<std::string, OpenedSlot>>> family_of(const GameStore& store,
                                                                  const std::string& main) {
  SAVE_TRY(relatives, relatives_of(store, main));
  // If the game has autosaves or backups turned off, a slot with such a name may be an ordinary
  // one.
  std::erase_if(relatives, [&](const Relative& each) {
    return count_of(each.kind, store.storage().settings) <= 0;
  });
  std::vector<std::string> names(relatives.size());
  std::ranges::transform(relatives, names.begin(), &Relative::name);
  names.push_back(main);
  std::vector<std::pair<std::string, OpenedSlot>> family;
  for (const std::string& name : names) {
    SAVE_TRY(place, store.read(name));
    if (place.current) {
      family.emplace_back(name, std::move(place));
    }
  }
  if (family.empty()) {
    SAVE_TRY(slot, store.slot(main));
    SAVE_CHECK(slot.read());
  }
  return family;
}

// The metadata of the save that was written last. `all` starts with the slot itself. If that has no
// serial, another program may have put it there at any time.
SlotMetadata latest_of(const std::vector<Relative>& all) {
  const auto rank = [](const Relative& each) {
    return each.metadata ? each.metadata->serial + 1 : 0;
  };
  const Relative& latest =
      rank(all.front()) == 1 ? all.front() : *std::ranges::max_element(all, {}, rank);
  return latest.metadata ? *latest.metadata : SlotMetadata();
}

}  // namespace

SlotName split_slot_name(const std::string& name, const SaveBackendSettings& settings) {
  for (const Generation kind : {Generation::Autosave, Generation::Backup}) {
    const std::string_view infix = infix_of(kind);
    const std::size_t at = name.rfind(infix);
    if (count_of(kind, settings) > 0 && at != std::string::npos && at > 0 &&
        parse_integer<unsigned>(name.substr(at + infix.size()))) {
      return {name.substr(0, at), kind};
    }
  }
  return {name, Generation::Main};
}

Result<std::vector<Relative>> relatives_of(const GameStore& store, const std::string& main) {
  std::vector<Relative> all;
  for (const Generation kind : {Generation::Autosave, Generation::Backup}) {
    const int count = count_of(kind, store.storage().settings);
    const int highest = std::max(count, store.highest_number_after(main + infix_of(kind)));
    for (int number = 1; number <= highest || !store.is_folder(); ++number) {
      const std::string name = main + infix_of(kind) + std::to_string(number);
      Relative relative{name, kind, store.metadata(name)};
      if (!relative.metadata && (relative.metadata.error().code == ErrorCode::Io ||
                                 relative.metadata.error().store_wide)) {
        return relative.metadata.error();
      }
      if (number > highest && !relative.metadata) {
        break;
      }
      if (number <= count || !relative.is_empty()) {
        all.push_back(std::move(relative));
      }
    }
  }
  return all;
}

const Relative& next_to_replace(const std::vector<Relative>& all, Generation kind, int count) {
  const auto first = std::ranges::find(all, kind, &Relative::kind);
  return *std::ranges::min_element(first, first + count, {}, [](const Relative& each) {
    const SlotMetadata none;
    const SlotMetadata& metadata = each.metadata ? *each.metadata : none;
    return std::tuple(!each.is_empty(), static_cast<bool>(each.metadata), metadata.serial,
                      metadata.saved_at);
  });
}

Result<std::vector<Relative>> newest_first(const GameStore& store, const std::string& main) {
  SAVE_TRY(all, relatives_of(store, main));
  std::erase_if(all, [](const Relative& each) { return each.is_empty(); });
  all.insert(all.begin(), Relative{main, Generation::Main, store.metadata(main)});
  // A save whose metadata cannot be read may be the newest. A backup is never newer than its slot.
  const auto age_of = [](const Relative& each) {
    return each.metadata ? std::pair(each.metadata->serial, each.metadata->saved_at)
                         : std::pair(std::numeric_limits<std::uint64_t>::max(),
                                     std::chrono::system_clock::time_point());
  };
  const SlotMetadata latest = latest_of(all);
  const auto of_main = age_of(all.front());
  std::ranges::stable_sort(all, std::greater(), [&](const Relative& each) {
    return each.kind == Generation::Backup ? std::min(age_of(each), of_main) : age_of(each);
  });
  std::erase_if(all, [&](const Relative& each) {
    return each.metadata && !may_share_playthrough(*each.metadata, latest);
  });
  return std::move(all);
}

Result<void> delete_with_relatives(const GameStore& store, const std::string& main) {
  SAVE_TRY(family, family_of(store, main));
  for (const auto& [name, place] : family) {
    const Result<void> wiped = place.slot.wipe(*place.current);
    SAVE_CHECK(name == family.front().first ? wiped : with_storage(wiped, StorageState::Changed));
  }
  return {};
}

Result<void> check_no_generations(const GameStore& store, const std::string& main,
                                  const std::vector<Relative>& all) {
  for (const Relative& each : all) {
    if (count_of(each.kind, store.storage().settings) > 0 && !each.is_empty()) {
      return fail(ErrorCode::Refused,
                  "the slot {} has no save, but {} is one that this playthrough has not loaded; "
                  "load_newest_sound() loads it",
                  main, each.name);
    }
  }
  return {};
}

Result<void> rename_with_relatives(const GameStore& store, const std::string& from,
                                   const std::string& to, const OnRenamed& on_renamed) {
  if (split_slot_name(to, store.storage().settings).kind != Generation::Main) {
    return fail(ErrorCode::Usage, "\"{}\" is the name of an autosave or a backup", to);
  }
  SAVE_CHECK(store.slot(to));
  const auto taken = family_of(store, to);
  if (taken || taken.error().code != ErrorCode::NotFound) {
    return taken ? fail(ErrorCode::Refused, "the slot \"{}\" is not free; delete it first", to)
                 : taken.error();
  }
  SAVE_TRY(family, family_of(store, from));
  std::vector<std::pair<std::string, std::string>> names;
  std::vector<Slot> targets;
  for (const auto& [name, place] : family) {
    names.emplace_back(name, to + name.substr(from.size()));
    SAVE_TRY(target, store.slot(names.back().second));
    SAVE_CHECK(place.slot.check_movable());
    targets.push_back(target);
  }
  for (std::size_t i = 0; i < family.size(); ++i) {
    if (const Result<WriteOutcome> copied = targets[i].put(*family[i].second.current); !copied) {
      bool is_undone = copied.error().storage == StorageState::Unchanged;
      for (std::size_t done = 0; done < i; ++done) {
        is_undone = targets[done].wipe(*family[done].second.current) && is_undone;
      }
      return with_storage(copied.error(),
                          is_undone ? StorageState::Unchanged : StorageState::Unknown);
    }
  }
  for (const auto& [old_name, new_name] : names) {
    on_renamed(old_name, new_name);
  }
  for (std::size_t i = 0; i < family.size(); ++i) {
    if (const Result<void> deleted =
            finish_move(family[i].second.slot, targets[i], *family[i].second.current);
        !deleted) {
      return with_storage(
          within(fmt::format("the slot is now \"{}\", but \"{}\" may remain", to, from),
                 deleted.error()),
          StorageState::Changed);
    }
  }
  return {};
}

}  // namespace save
