// Says what a file looks like when no reader claims it.
#pragma once

#include <optional>
#include <string_view>

#include "formats/confidence.hpp"
#include "save/result.hpp"

namespace save {

/// Whether no byte is much more common than chance allows, as after compression or encryption.
bool looks_random(std::string_view bytes);

/// The error for bytes that did not parse, and for which the surest syntax bid `confidence`. None
/// if they look like a damaged save in a known format.
std::optional<Error> describe_unknown(std::string_view bytes, Confidence confidence);

}  // namespace save
