// Zstandard. A rewrite makes one frame, which has a checksum and the content's size if the old
// frames did, and keeps the skippable frames.
#pragma once

#include "formats/wrappers/layer.hpp"

namespace save {

extern const Wrapper kZstd;

}  // namespace save
