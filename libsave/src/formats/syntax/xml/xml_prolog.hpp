// What the start of an XML text says, found without parsing the rest.
#pragma once

#include <string>
#include <string_view>

namespace save {

/// The XML declaration at the very start, in lower case, or nothing.
std::string xml_declaration(std::string_view text);
/// Empty if the text has no tag.
std::string_view root_element_name(std::string_view text);

}  // namespace save
