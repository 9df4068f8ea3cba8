// The main header for games: the save system, its owners, and worlds.
#pragma once

#include "save/codecs.hpp"
#include "save/containers.hpp"
#include "save/fields.hpp"
#include "save/owner.hpp"
#include "save/panels.hpp"
#include "save/player_state.hpp"
#include "save/replay.hpp"
#include "save/save_system.hpp"
#include "save/scene.hpp"
#include "save/text.hpp"
#include "save/value_store.hpp"
#include "save/values.hpp"
#include "save/world_file.hpp"
