// One short line about an object or list that was added or removed.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "tree/value/tree.hpp"

namespace save {

/// What a member means, given the name of the nearest member above it. See Model::label.
using Labeller = std::function<std::string(std::string_view above, Value member)>;

/// The members of an object that fit, without `key`, which its path already shows; a short list, or
/// else its length; nothing for other values.
std::string summarize(Value value, Value key, const Labeller& label = {},
                      std::string_view above = {});

}  // namespace save
