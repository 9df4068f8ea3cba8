// The `$id`, `$ref` and `$type` of Newtonsoft.Json, and Odin's `$iref`.
#pragma once

#include "tree/value/rules.hpp"

namespace save {

extern const Convention kDollarIds;

}  // namespace save
