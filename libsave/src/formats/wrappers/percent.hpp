// Percent-encoding, as browser games make it with encodeURI or encodeURIComponent.
#pragma once

#include "formats/wrappers/layer.hpp"

namespace save {

extern const Wrapper kPercent;

}  // namespace save
