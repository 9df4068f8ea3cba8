// base64. A rewrite keeps the alphabet, the line width, the line ends and the white space around
// it.
#pragma once

#include <optional>
#include <string_view>

#include "formats/wrappers/layer.hpp"

namespace save {

extern const Wrapper kBase64;
/// With `-` and `_` for `+` and `/`, and with or without padding.
extern const Wrapper kUrlSafeBase64;

/// Opens bytes that are known to be in one of those two, whatever they hold.
std::optional<UnwrappedLayer> open_stated_base64(const Wrapper& wrapper, std::string_view bytes,
                                                 bool has_padding);

}  // namespace save
