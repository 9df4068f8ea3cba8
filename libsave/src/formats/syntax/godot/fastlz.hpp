// FastLZ, the default of Godot's open_compressed. Debian has no library for it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace save::godot {

/// Reads both levels. None unless `packed` gives exactly `size` bytes.
std::optional<std::string> fastlz_unpack(std::string_view packed, std::size_t size);
/// Writes level 1.
std::string fastlz_pack(std::string_view plain);

}  // namespace save::godot
