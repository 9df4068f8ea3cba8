#include "runtime/slots/playthrough.hpp"

#include <utility>

#include "base/error.hpp"
#include "base/guarded.hpp"
#include "base/hash.hpp"
#include "runtime/slots/existing_save.hpp"
#include "runtime/slots/generations.hpp"

namespace save {
namespace {

Error not_own(const Playthrough& playthrough, const std::string& name, const Slot& slot) {
  return fail(ErrorCode::Refused, "{}: {}", slot.location(),
              playthrough.own_saves.contains(name)
                  ? "its save has been changed since this game loaded or wrote it"
                  : "it holds a save that this playthrough has not loaded");
}

Result<void> write_list(RetiredIds& retired, const std::string& name, const OpenedSlot& place,
                        bool forget) {
  Bundle next = place.current.value_or(Bundle());
  retired.absorb(name, next);
  if (forget) {
    retired.forget();
    next.parts.erase(Bundle::kRetired);
  }
  SAVE_TRY(listed, retired.with_changes(name, std::move(next)));
  retired.mark_seen(name, listed);
  if (listed.parts.empty()) {
    SAVE_CHECK(place.current ? place.slot.wipe(*place.current) : Result<void>());
  } else if (place.save() == nullptr) {
    SAVE_CHECK(
        SlotAccess::commit(place.slot, {place.slot.id(), listed, place.current, Backup::Skip}));
  } else {
    SAVE_CHECK(write_over(place.slot, place.current, listed, Replace::OwnSave, true));
  }
  retired.mark_written(name, listed);
  return {};
}

bool is_earlier_save(const GameStore& store, const std::string& main, const std::string& autosave) {
  const Result<SlotMetadata> earlier = store.metadata(main);
  const Result<SlotMetadata> later = store.metadata(autosave);
  return earlier && later && may_share_playthrough(*earlier, *later);
}

}  // namespace

bool Playthrough::owns(const std::string& name, const OpenedSlot& place) const {
  const auto known = own_saves.find(name);
  return known != own_saves.end() && place.save() != nullptr &&
         known->second.contains(digest(place.save()->view()));
}

Result<void> Playthrough::check_replaceable(const std::string& name,
                                            const OpenedSlot& place) const {
  if (place.save() == nullptr || owns(name, place) ||
      (replaceable.contains(name) && replaceable.at(name) == digest(place.save()->view()))) {
    return {};
  }
  return with_way_to_replace(not_own(*this, name, place.slot));
}

void Playthrough::allow_replacing(const std::string& name, const OpenedSlot& place) {
  if (place.save() != nullptr) {
    replaceable[name] = digest(place.save()->view());
  }
}

void Playthrough::mark_own(const std::string& name, const Bytes& save) {
  own_saves[name] = {digest(save.view())};
  latest = name;
}

void Playthrough::rename(const std::string& from, const std::string& to) {
  const auto move_entry = [&](auto& by_slot) {
    by_slot.erase(to);
    if (auto entry = by_slot.extract(from)) {
      by_slot.emplace(to, std::move(entry.mapped()));
    }
  };
  move_entry(own_saves);
  move_entry(replaceable);
  retired.rename(from, to);
  latest = latest == from ? to : latest;
}

void Playthrough::forget_saves() {
  own_saves.clear();
  replaceable.clear();
  latest.clear();
}

// If the latest save is an autosave, the next run is likely to load that.
std::vector<std::string> Playthrough::slots_with_list(const std::string& active,
                                                      const SaveBackendSettings& settings) const {
  return latest != active && split_slot_name(latest, settings).main == active
             ? std::vector{latest, active}
             : std::vector{active};
}

Result<void> Playthrough::write_retired(const Storage& storage, const std::string& active,
                                        bool forget) {
  StorageState state = StorageState::Unchanged;
  return in_backend(state, [&]() -> Result<void> {
    SAVE_TRY(store, GameStore::open(storage));
    const std::vector<std::string> names = slots_with_list(active, storage.settings);
    for (const std::string& name : names) {
      SAVE_TRY(place, store.read(name));
      const bool is_first = name == names.front();
      // Only a folder gets a list without a save. In a database, that would add an empty row to the
      // game's table.
      SAVE_TRY(takes_list,
               place.save() != nullptr
                   ? owns(name, place) || (!is_first && is_earlier_save(store, name, names.front()))
               : is_first && store.is_folder() ? place.is_unused()
                                               : false);
      if (takes_list) {
        state = StorageState::Unknown;
        SAVE_CHECK(write_list(retired, name, place, forget));
      } else if (is_first && place.save() != nullptr) {
        return not_own(*this, name, place.slot);
      }
    }
    return {};
  });
}

}  // namespace save
