// LZ4, as a frame or as one block after its unpacked size. A rewrite keeps a frame's settings.
#pragma once

#include "formats/wrappers/layer.hpp"

namespace save {

extern const Wrapper kLz4;

}  // namespace save
