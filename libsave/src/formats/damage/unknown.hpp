// Says what a file looks like when no reader claims it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/confidence.hpp"

namespace save {

/// Whether no byte is much more common than chance allows, as after compression or encryption.
bool looks_random(std::string_view bytes);

/// A sentence about bytes that did not parse, and for which the surest syntax bid `confidence`.
/// None if they look like a damaged save in a known format.
std::optional<std::string> describe_unknown(std::string_view bytes, Confidence confidence);

}  // namespace save
