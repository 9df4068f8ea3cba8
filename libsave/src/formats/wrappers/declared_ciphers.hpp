// XOR and AES under a key that the project file points to.
#pragma once

#include "formats/wrappers/declared.hpp"

namespace save {

Result<UnwrappedLayer> open_declared_xor(DeclaredWrappers declared, std::string_view bytes,
                                         const ReadOptions& options);
Result<UnwrappedLayer> open_declared_aes(DeclaredWrappers declared, std::string_view bytes,
                                         const ReadOptions& options);

}  // namespace save
