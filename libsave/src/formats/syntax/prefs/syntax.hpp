// A PlayerPrefs file as a save, with one member for each key.
#pragma once

#include "formats/format.hpp"

namespace save::prefs {

extern const Syntax kSyntax;

}  // namespace save::prefs
