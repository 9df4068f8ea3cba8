// Reads MessagePack into a tree that remembers how each value was stored.
//
// Bytes are shown as hex, a timestamp as ISO 8601 text, and any other extension as "TYPE:HEX". A
// key that is not text is named by its JSON. If more lists or maps follow the first value, all the
// values are shown as one list.
#pragma once

#include "tree/value/tree.hpp"

namespace save::msgpack {

/// An error has the offset of the damage.
Result<Tree> read_tree(const Bytes& bytes);

}  // namespace save::msgpack
