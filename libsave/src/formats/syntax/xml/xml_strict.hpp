// What our XML reader accepts, but a strict one, such as .NET's XmlReader, refuses.
#pragma once

#include <string_view>
#include <vector>

#include "save/finding.hpp"

namespace save {

/// A warning for the first place of each kind. `text` is a document that our reader has accepted.
std::vector<Finding> check_strict_xml(std::string_view text);

}  // namespace save
