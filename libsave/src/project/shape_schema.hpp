// A shape as a JSON Schema that people can read and edit, and back. docs/reference/replay.md has
// the keywords.
#pragma once

#include <string>

#include "save/result.hpp"
#include "tree/shape/shape.hpp"

namespace save {

std::string write_shape_schema(const Shape& shape, const std::string& title);

/// Fails for a keyword that a shape cannot hold, since it would not be checked.
Result<Shape> read_shape_schema(std::string_view text, const std::string& file);

}  // namespace save
