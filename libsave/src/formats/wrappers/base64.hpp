// base64. A rewrite keeps the line width, the line ends and the white space around it.
#pragma once

#include <string_view>

#include "formats/wrappers/layer.hpp"

namespace save {

extern const Wrapper kBase64;

/// Whether this is a save in base64 with `-` and `_` for `+` and `/`.
bool is_url_safe_base64(std::string_view bytes);

}  // namespace save
