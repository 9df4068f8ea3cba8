// Classifies the files in a game's folder by their names and first bytes.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "save/backend.hpp"
#include "save/document.hpp"

namespace save {

FileTraits judge_file(std::string_view file_name, std::string_view head);

/// For a file that the user has named. If its name and first bytes do not decide, it is parsed.
bool is_save_file(std::string_view file_name, const Bundle& bundle, const ReadOptions& keys);

/// A folder lists no `.ini` or `.cfg` file, unless a glob that spells out that ending matches it.
bool is_named_settings_file(std::string_view file_name, std::span<const std::string> globs);

/// Whether the bundle is intact and in a save system's own format, so that it cannot be settings.
/// It returns false for a packed file whose name is not a save's, such as `copy.json.gz`, which may
/// be someone's archive. `file_name` may be empty. Pass `format` if the bundle has already been
/// parsed.
bool is_surely_a_save(std::string_view file_name, const Bundle& bundle, const ReadOptions& keys,
                      std::string_view format = {});

}  // namespace save
