// What the files in a game's folder are, from their names and first bytes.
#pragma once

#include <string_view>

#include "save/backend.hpp"

namespace save {

FileTraits judge_file(std::string_view file_name, std::string_view head);

}  // namespace save
