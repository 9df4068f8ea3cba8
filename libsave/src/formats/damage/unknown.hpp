// Describes what a file looks like when no reader recognises it.
#pragma once

#include <optional>
#include <string_view>

#include "formats/confidence.hpp"
#include "save/result.hpp"

namespace save {

/// Whether no byte is much more common than chance allows, as after compression or encryption.
bool looks_random(std::string_view bytes);

/// Returns the error for bytes that did not parse. `confidence` is the highest bid of any syntax.
/// Returns nothing if they look like a damaged save in a known format.
std::optional<Error> describe_unknown(std::string_view bytes, Confidence confidence);

}  // namespace save
