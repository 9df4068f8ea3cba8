// The rows of the table of wrappers for the containers that Unreal games put around zlib.
#pragma once

#include "formats/wrappers/layer.hpp"

namespace save::gvas {

/// Palworld's: the two sizes, "PlZ", and a digit that says whether zlib is applied once or twice.
extern const Wrapper kPalworld;
/// The engine's own: one or more archives, each a table of sizes and then zlib blocks.
extern const Wrapper kChunks;

}  // namespace save::gvas
