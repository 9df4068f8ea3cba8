// Reads a ConfigFile or a resource. Nothing that it names is made or loaded.
#pragma once

#include "formats/syntax/settings/outline.hpp"

namespace save::godot_text {

Result<settings::Outline> read_outline(const Bytes& text);

}  // namespace save::godot_text
