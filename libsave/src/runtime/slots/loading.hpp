// Finds the save to load, and migrates its root. It changes neither storage nor the game.
#pragma once

#include <string>

#include "runtime/slots/game_store.hpp"

namespace save {

struct LoadedSave {
  std::string name;  ///< Of the slot that it is from.
  OpenedSlot place;
  Document root;
  MigrationReport prepared;    ///< What migrate_root() made of it, with the findings of the search.
  bool is_own_backup = false;  ///< It is what restore_backup() would put in the slot.
};

Result<LoadedSave> prepare_load(const GameStore& store, const std::string& name,
                                const OpenedSlot& place);
/// See SaveSystem::load_newest_sound.
Result<LoadedSave> find_newest_sound(const GameStore& store, const std::string& main);

}  // namespace save
