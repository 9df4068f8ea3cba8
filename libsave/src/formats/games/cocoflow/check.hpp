// Finds what CoCoFlow's own loader would silently drop, or refuse.
#pragma once

#include <vector>

#include "save/finding.hpp"
#include "tree/value/tree.hpp"

namespace save::cocoflow {

std::vector<Finding> check_document(Value root);

}  // namespace save::cocoflow
