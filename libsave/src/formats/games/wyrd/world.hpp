// A Wyrd.Ecs slot as a Model: the checkpoint with its log applied, and a section for each record.
#pragma once

#include <memory>

#include "formats/model.hpp"

namespace save::wyrd {

Result<std::unique_ptr<Model>> read_world(const Bundle& bundle, const ReadOptions& options);

}  // namespace save::wyrd
