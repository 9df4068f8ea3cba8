// The differences between two Unreal saves that their trees do not show: those in the headers, the
// tails and the tags.
#pragma once

#include <string>
#include <vector>

#include "formats/syntax/gvas/header.hpp"

namespace save::gvas {

/// Returns one sentence for each difference.
std::vector<std::string> hidden_differences(const Tree& a, const Header& header_a, const Tree& b,
                                            const Header& header_b);

}  // namespace save::gvas
