// Makes edits in an Unreal save.
//
// A tag holds a property's name, type and size, and the value of a boolean, and an item of an array
// has none of them. So a value's bytes depend on where it goes, which binary_splices() cannot
// express. Here, each value that holds an edit is written anew around copies of its other children.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "formats/syntax/gvas/header.hpp"
#include "tree/value/view.hpp"

namespace save::gvas {

/// The value that some Edit::stored was taken from, or nothing.
using SourceFinder = std::function<Value(std::string_view stored)>;

/// As View::splices(). There is one, for the whole save, so it need not be copied again.
Result<std::vector<Splice>> splices_for(const Tree& tree, const Header& header,
                                        std::span<const Edit> edits, const SourceFinder& source_of);

}  // namespace save::gvas
