// Reads a ConfigFile or a resource. It never instantiates or loads anything that the text names.
#pragma once

#include "formats/syntax/settings/outline.hpp"

namespace save::godot_text {

Result<settings::Outline> read_outline(const Bytes& text);

}  // namespace save::godot_text
