// Distinguishes INI from Godot's text formats, and both from other text.
//
// Many files are valid in both grammars, so the choice rests on what every save of one game shares:
// Godot puts a blank line after a header, and GameMaker and Unreal do not. Whether the text parses
// plays no part, so a damaged file keeps its format.
#pragma once

#include <cstdint>
#include <string_view>

namespace save::settings {

enum class Flavour : std::uint8_t { None, Ini, Godot };

Flavour flavour_of(std::string_view text);
/// Whether it starts as a .tres or a .tscn file does.
bool is_godot_resource(std::string_view text);

}  // namespace save::settings
