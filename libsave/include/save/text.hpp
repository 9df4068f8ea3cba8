// Text from a save is whatever a player typed. These functions make it safe to show.
#pragma once

#include <string>
#include <string_view>

#include "save/export.hpp"

namespace save {

/// One line for a terminal: control and direction characters become `\uXXXX`, and bytes that are
/// not UTF-8 become `\xNN`.
SAVE_API std::string printable(std::string_view text);

/// Valid UTF-8 for a report: bytes that are not UTF-8 become `\xNN`, and all else stays.
SAVE_API std::string valid_utf8(std::string_view text);

}  // namespace save
