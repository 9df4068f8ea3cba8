// The wrappers that Godot's open_compressed and open_encrypted put around any file.
#pragma once

#include "formats/wrappers/layer.hpp"

namespace save::godot {

/// A rewrite keeps the mode and the size of a block.
extern const Wrapper kCompressed;
/// A rewrite keeps the key and the IV, and renews the MD5.
extern const Wrapper kEncrypted;

}  // namespace save::godot
