// Reads the properties of an Unreal save into a tree that remembers how each was stored.
//
// A property's span starts after its tag, and its entry at the tag. The root's span leaves out the
// header and the tail.
#pragma once

#include "formats/syntax/gvas/header.hpp"
#include "tree/value/tree.hpp"

namespace save::gvas {

/// An error has the offset of the damage.
Result<Tree> read_properties(const Bytes& bytes, const Header& header);

}  // namespace save::gvas
