// Values from a save, fitted to one line. A number is never shortened.
#pragma once

#include <string>
#include <string_view>

namespace savetool {

enum class Length : bool { Short, Full };

std::string value_text(std::string_view json, Length length);

/// "old -> new". Long values are cut around their first difference, so they never look alike.
std::string transition_text(std::string_view old_json, std::string_view new_json, Length length);

/// The empty path, which is the whole value, shows as `""`.
std::string path_text(const std::string& path);

}  // namespace savetool
