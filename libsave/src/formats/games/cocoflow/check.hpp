// What CoCoFlow's own load would drop without a word, or refuse.
#pragma once

#include <vector>

#include "save/finding.hpp"
#include "tree/value/tree.hpp"

namespace save::cocoflow {

std::vector<Finding> check_document(Value root);

}  // namespace save::cocoflow
