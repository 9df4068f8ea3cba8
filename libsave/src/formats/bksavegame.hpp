// bksavegame: an XML root whose children are saved objects, each found by its element and `name`.
#pragma once

#include <memory>

#include "core/model.hpp"
#include "syntax/xml_part.hpp"

namespace save {

Result<std::unique_ptr<Model>> read_bksavegame(const std::shared_ptr<const XmlPart>& root);

}  // namespace save
