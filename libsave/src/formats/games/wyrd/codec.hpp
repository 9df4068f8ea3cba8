// Converts between a binary payload and a tree, using a layout from the project file.
//
// Nothing is hidden: padding that is not zero shows as "$padding", and a payload that is longer or
// shorter than its layout is an error.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "formats/payload_layout.hpp"
#include "save/result.hpp"
#include "tree/value/tree.hpp"

namespace save::wyrd {

/// Maps each string's text to its stored bytes. A string has several possible encodings, and one
/// that an edit does not change keeps its encoding.
using StoredStrings = std::map<std::string, std::string_view>;

Result<Tree> decode_payload(std::string_view bytes, const Layout& layout,
                            StoredStrings* strings = nullptr);

/// Fails unless `value` has exactly the layout's fields, each in its type's range.
Result<std::string> encode_payload(Value value, const Layout& layout, const StoredStrings& strings);

}  // namespace save::wyrd
