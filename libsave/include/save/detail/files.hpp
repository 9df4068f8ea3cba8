// Paths, files and variables, the same on every platform. Paths are UTF-8, and errors name the path
// and the system's reason. This is for savetool's own use, and may change in any release.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "save/bytes.hpp"
#include "save/export.hpp"
#include "save/result.hpp"

namespace save::os {

/// The characters that divide a path: the slash, and on Windows the backslash too.
SAVE_API std::string_view separators();
/// Whether the path starts at a root, a drive or a network share.
SAVE_API bool is_rooted(std::string_view path);
/// "" stands for the working directory.
SAVE_API std::string join(std::string_view directory, std::string_view name);
/// If there is no working directory, it returns `path` unchanged.
SAVE_API std::string absolute(const std::string& path);
/// The path with forward slashes, and without "." and "..". It does not access the file system.
SAVE_API std::string normal_path(std::string_view path);
/// Why Windows cannot give a file this name. Empty if it can.
SAVE_API std::string windows_name_problem(std::string_view name);
/// The word in double quotes, so that the C runtime of a Windows program reads it back unchanged.
SAVE_API std::string windows_argument(std::string_view word);

#ifdef _WIN32
/// Nothing is lost either way, not even half of a surrogate pair in a file's name.
SAVE_API std::wstring wide(std::string_view text);
SAVE_API std::string narrow(std::wstring_view text);
#endif

/// Empty for a variable that is not set.
SAVE_API std::string environment(const std::string& name);

enum class FileType : std::uint8_t { Missing, Regular, Directory, Other };

/// Follows symbolic links.
SAVE_API Result<FileType> file_type(const std::string& path);
inline bool has_type(const std::string& path, FileType type) {
  const Result<FileType> found = file_type(path);
  return found && *found == type;
}
/// None for anything but a link.
SAVE_API std::optional<std::string> link_target(const std::string& path);
/// A key that is the same for every path to one file. Empty if there is no file.
SAVE_API std::string file_identity(const std::string& path);
/// 0 for anything but a regular file.
SAVE_API std::size_t file_size(const std::string& path);

/// None if there is no such file. A file over `max_size` is refused before it is read. If the file
/// holds the same bytes as `likely`, the result shares their memory.
SAVE_API Result<std::optional<Bytes>> read_file(const std::string& path, std::size_t max_size,
                                                const Bytes* likely = nullptr);
/// At most `size` bytes, after the first `skipped`.
SAVE_API Result<std::string> read_head(const std::string& path, std::size_t size,
                                       std::size_t skipped = 0);
/// The text of a file, or with "-" of standard input, as UTF-8 whether it was saved so or as
/// UTF-16.
SAVE_API Result<std::string> read_text(const std::string& path);

/// The names are in byte order. A folder that does not exist gives an empty list.
SAVE_API Result<std::vector<std::string>> list_directory(const std::string& path);
/// Makes the folder and any missing parents. A new one takes the owner of the folder above.
SAVE_API Result<void> make_directories(const std::string& path);

}  // namespace save::os
