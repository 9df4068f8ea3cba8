// Reads JSON that is mostly the same text as JSON that has been read already.
//
// Children whose bytes are equal are not parsed, at any depth: they are valid because the other
// text is, and their nodes are borrowed from its tree. All else is read as usual.
#pragma once

#include <memory>
#include <optional>

#include "tree/value/tree.hpp"

namespace save {

/// The tree that read_json() would give. None if the text is damaged or unusual, in which case the
/// caller must use read_json(). `lender` must be a tree from read_json().
std::optional<Tree> read_similar_json(Bytes text, std::shared_ptr<const Tree> lender);

}  // namespace save
