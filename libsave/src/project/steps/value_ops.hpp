// The ops that turn one value into another where it is: wrap, map and convert.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "project/steps/ops.hpp"
#include "tree/edit/editor.hpp"

namespace save {

inline constexpr std::array<std::string_view, 4> kConvertTypes{"integer", "float", "string",
                                                               "boolean"};

/// The JSON of a single value as one of kConvertTypes. Fails unless it means the same there. A null
/// stays null.
Result<std::string> converted(Value value, std::string_view type);

/// Adds the edit that such an op makes to `value`, if it makes any.
Result<void> apply_value_op(Editor& editor, const Op& op, Value value);

}  // namespace save
