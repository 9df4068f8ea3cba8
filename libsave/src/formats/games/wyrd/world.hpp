// A Wyrd.Ecs slot as a Model: the checkpoint with its log applied, and a section for each record.
#pragma once

#include <memory>
#include <span>

#include "formats/model.hpp"
#include "save/wyrd.hpp"

namespace save::wyrd {

Result<std::unique_ptr<Model>> read_world(const Bundle& bundle, const ReadOptions& options);

/// The record of each section. Empty for a save in another format.
std::span<const Record> records_of(const Model& model);

}  // namespace save::wyrd
