// Which file of a folder is a game's slot, when the game keeps other files beside it.
#pragma once

#include <string>

#include "save/save_system.hpp"
#include "save/store.hpp"

namespace save {

/// The active slot of `store`. In a folder that is NAME.json, or a ZOA save with the same name and
/// another extension. Any other file, such as NAME.meta, belongs to the game and is left alone.
Result<Slot> active_slot(const std::string& store, const std::string& name,
                         const ReadOptions& options, const SaveBackendRegistry& backends);

}  // namespace save
