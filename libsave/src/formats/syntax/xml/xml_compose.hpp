// New XML from a JSON value: the reverse of the tree in xml_tree.hpp.
#pragma once

#include <string>
#include <string_view>

#include "formats/syntax/xml/xml_text.hpp"
#include "save/result.hpp"
#include "tree/value/tree.hpp"

namespace save {

/// Encodes text, a number or a boolean.
Result<std::string> compose_text(Value value, XmlPlace place);

/// One element, or for a list one for each item, with `separator` between them.
Result<std::string> compose_elements(std::string_view name, Value value,
                                     std::string_view separator = {});

Result<void> check_xml_name(std::string_view name);

}  // namespace save
