// Finds the save to load, and migrates its root. It changes neither storage nor the game.
#pragma once

#include <string>

#include "runtime/slots/game_store.hpp"

namespace save {

struct LoadedSave {
  std::string name;  ///< The name of the slot that it was loaded from.
  OpenedSlot place;
  Document root;
  MigrationReport prepared;    ///< The result of migrate_root(), plus the search's findings.
  bool is_own_backup = false;  ///< It is what restore_backup() would put in the slot.
};

Result<LoadedSave> prepare_load(const GameStore& store, const std::string& name,
                                const OpenedSlot& place);
/// See SaveSystem::load_newest_sound.
Result<LoadedSave> find_newest_sound(const GameStore& store, const std::string& main);

}  // namespace save
