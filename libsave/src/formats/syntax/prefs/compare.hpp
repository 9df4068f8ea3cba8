// What can differ between two prefs files besides the keys and values that paths reach.
#pragma once

#include <string>
#include <vector>

#include "formats/syntax/prefs/file.hpp"

namespace save::prefs {

/// One sentence for each kind of difference. A platform's own details, such as the other keys of a
/// registry, are compared only between two files of that platform.
std::vector<std::string> differences_outside_values(const File& a, const File& b);

}  // namespace save::prefs
