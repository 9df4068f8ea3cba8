// Taking paths apart. Nothing here asks the file system.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "save/detail/files.hpp"

namespace save::os {

#ifdef _WIN32
inline constexpr bool kIsWindows = true;
#else
inline constexpr bool kIsWindows = false;
#endif

/// The length of the path's root: "/", and on Windows also "C:\", "C:" or "\\server\share\".
std::size_t root_size(std::string_view path);
bool ends_with_separator(std::string_view path);
/// A root keeps its separator.
std::string without_end_separators(std::string path);
/// The parent of a root is that root.
std::string parent_of(std::string_view path);
std::string name_of(std::string_view path);

}  // namespace save::os
