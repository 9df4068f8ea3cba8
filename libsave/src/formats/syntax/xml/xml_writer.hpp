// Turns edits of an XML view into splices of the XML itself.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "formats/syntax/xml/xml_tree.hpp"
#include "tree/value/view.hpp"

namespace save {

/// The result is in order. Fails for an edit that XML cannot express.
Result<std::vector<Splice>> xml_splices(std::string_view source, std::span<const Edit> edits);

}  // namespace save
