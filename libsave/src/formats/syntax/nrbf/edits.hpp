// Applies edits of a picture's tree to its graph, and writes the graph. Untouched records keep
// their bytes.
#pragma once

#include <span>
#include <vector>

#include "formats/syntax/nrbf/picture.hpp"
#include "tree/value/view.hpp"

namespace save::nrbf {

/// A value that is moved or copied comes from `picture`, or from one of the `earlier` ones that it
/// was edited from.
Result<std::vector<Splice>> splices_for(const Picture& picture, std::span<const PicturePtr> earlier,
                                        std::span<const Edit> edits);

}  // namespace save::nrbf
