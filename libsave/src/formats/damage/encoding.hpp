// What is odd about the characters of a save that can be read.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "save/finding.hpp"

namespace save {

/// At most one warning of each kind.
std::vector<Finding> check_encoding(std::string_view text, std::span<const std::string> wrappers);

}  // namespace save
