// Makes edits in an Unreal save.
//
// A tag holds a property's name, type and size, and the value of a boolean, but an item of an array
// has no tag. A value's bytes therefore depend on where it goes, which binary_splices() cannot
// express. Instead, each value that contains an edit is rewritten, and its unchanged children are
// copied.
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

/// As View::splices(). It returns a single splice for the whole save, which avoids another copy.
Result<std::vector<Splice>> splices_for(const Tree& tree, const Header& header,
                                        std::span<const Edit> edits, const SourceFinder& source_of);

}  // namespace save::gvas
