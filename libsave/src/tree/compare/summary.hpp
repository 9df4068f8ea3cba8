// One short line about an object or list that was added or removed.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "tree/value/tree.hpp"

namespace save {

/// What a member means, given the name of the nearest member above it. See Model::label.
using Labeller = std::function<std::string(std::string_view above, Value member)>;

/// For an object, lists as many members as fit on the line, except `key`, which the path already
/// shows. For a list, gives the whole list if it is short, and otherwise its length and first item.
/// For other values it is empty.
std::string summarize(Value value, Value key, const Labeller& label = {},
                      std::string_view above = {});

}  // namespace save
