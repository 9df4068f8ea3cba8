// CoCoFlow: one JSON document with a version, whose context and container records are the sections.
#pragma once

#include <memory>
#include <string_view>

#include "formats/model.hpp"

namespace save {

bool is_cocoflow(Value root);
/// From the first bytes alone, which the game's writer always starts the same way.
bool starts_like_cocoflow(std::string_view head);
Result<std::unique_ptr<Model>> read_cocoflow(const ViewPtr& root);

}  // namespace save
