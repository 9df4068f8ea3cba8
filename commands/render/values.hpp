// Values from a save, fitted to one line. A number is never shortened.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace savetool {

enum class Length : bool { Short, Full };

/// About `size` bytes of `line` from `from`, in whole characters, with "…" for what is left out.
std::string window_of(const std::string& line, std::size_t from, std::size_t size);

std::string value_text(std::string_view json, Length length);

/// "old -> new". Long values are cut around their first difference, so they never look alike.
std::string transition_text(std::string_view old_json, std::string_view new_json, Length length);

/// For long text, says where the changed range is and how long it is. Otherwise it is empty.
std::string extent_text(std::string_view old_json, std::string_view new_json);

/// The empty path, which is the whole value, shows as `""`.
std::string path_text(const std::string& path);

}  // namespace savetool
