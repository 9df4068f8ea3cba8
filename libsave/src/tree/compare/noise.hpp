// Classifies the differences that users rarely look for as noise. In doubt, a difference is not
// noise.
#pragma once

#include <optional>
#include <string_view>

#include "save/diff.hpp"
#include "tree/value/tree.hpp"

namespace save {

/// For two scalars of one kind that differ. `name` is the nearest member above them.
std::optional<Noise> classify_noise(Value a, Value b, std::string_view name);

}  // namespace save
