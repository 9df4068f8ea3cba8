// UTF-16 in either byte order, with or without a BOM.
#pragma once

#include "formats/wrappers/layer.hpp"

namespace save {

extern const Wrapper kUtf16Little;
extern const Wrapper kUtf16Big;

}  // namespace save
