// bksavegame: an XML root whose children are saved objects, each found by its element and `name`.
#pragma once

#include <memory>

#include "formats/model.hpp"
#include "formats/syntax/xml/xml_view.hpp"

namespace save {

/// The game finds these children by name, so their order is no part of the save.
bool is_bksavegame_object(const XmlElement& root, const XmlElement& child);

Result<std::unique_ptr<Model>> read_bksavegame(const std::shared_ptr<const XmlView>& root);

}  // namespace save
