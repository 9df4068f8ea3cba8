// The `$id`, `$ref` and `$type` of Newtonsoft.Json, and Odin's `$iref`.
#pragma once

#include <optional>
#include <string>

#include "tree/value/rules.hpp"

namespace save {

extern const Convention kDollarIds;

/// The id that a `$ref` object or an Odin `$iref` names.
std::optional<std::string> id_named_by(Value value);

}  // namespace save
