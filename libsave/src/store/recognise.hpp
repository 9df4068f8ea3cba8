// What the files in a game's folder are, from their names and first bytes.
#pragma once

#include <string_view>

#include "save/backend.hpp"

namespace save {

FileTraits judge_file(std::string_view file_name, std::string_view head);

/// Whether it is sound and in a save system's own format, and so is certainly no settings.
bool is_game_save(const Bundle& bundle);

}  // namespace save
