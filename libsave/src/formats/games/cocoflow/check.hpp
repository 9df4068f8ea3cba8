// What CoCoFlow's own load would drop without a word, or refuse.
#pragma once

#include <vector>

#include "tree/value/tree.hpp"
#include "save/finding.hpp"

namespace save::cocoflow {

std::vector<Finding> check_document(Value root);

}  // namespace save::cocoflow
