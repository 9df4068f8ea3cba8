// The log of a Wyrd.Ecs world, for people.
#pragma once

#include "render/console.hpp"
#include "save/tools.hpp"

namespace savetool {

/// With `removing`, it also says which segments are removed and which are kept.
void print_segments(const Console& out, const save::World& world, bool removing = false);

}  // namespace savetool
