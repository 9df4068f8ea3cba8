// Godot's ConfigFile, and its resources and scenes in text (.tres and .tscn).
#pragma once

#include "formats/format.hpp"

namespace save::godot_text {

extern const Syntax kSyntax;

}  // namespace save::godot_text
