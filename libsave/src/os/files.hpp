// Reading files and asking about them. Errors name the path and the system's reason.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "save/bytes.hpp"
#include "save/result.hpp"

namespace save::os {

enum class FileType : std::uint8_t { Missing, Regular, Directory, Other };

/// Follows symbolic links.
Result<FileType> file_type(const std::string& path);
bool is_link(const std::string& path);
/// A key that is the same for every path to one file. Empty if there is no file.
std::string file_identity(const std::string& path);

/// None if there is no such file. A file over `max_size` is refused before it is read. If the file
/// holds the same bytes as `likely`, the result shares their memory.
Result<std::optional<Bytes>> read_file(const std::string& path, std::size_t max_size,
                                       const Bytes* likely = nullptr);
Result<std::string> read_head(const std::string& path, std::size_t size);
Result<Bytes> read_standard_input(std::size_t max_size);
/// Writes to a pipe or a device; "-" is standard output.
Result<void> write_stream(const std::string& path, std::string_view bytes);

/// The names are in byte order. A folder that does not exist gives an empty list.
Result<std::vector<std::string>> list_directory(const std::string& path);

/// "" stands for the working directory.
std::string join(std::string_view directory, std::string_view name);
/// If there is no working directory, it returns `path` unchanged.
std::string absolute(const std::string& path);
std::string parent_of(std::string_view path);
std::string name_of(std::string_view path);

}  // namespace save::os
