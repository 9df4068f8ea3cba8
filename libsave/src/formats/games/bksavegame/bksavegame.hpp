// bksavegame: an XML root whose children are saved objects, each found by its element and `name`.
#pragma once

#include <memory>

#include "formats/model.hpp"

namespace save {

Result<std::unique_ptr<Model>> read_bksavegame(const Bytes& bytes);

}  // namespace save
