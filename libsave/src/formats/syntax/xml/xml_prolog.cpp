#include "formats/syntax/xml/xml_prolog.hpp"

#include "base/strings.hpp"
#include "formats/syntax/xml/xml_text.hpp"

namespace save {

std::string xml_declaration(std::string_view text) {
  return lowercase(text.starts_with("<?xml") ? text.substr(0, text.find("?>")) : "");
}

std::string_view root_element_name(std::string_view text) {
  const std::size_t tag = find_tag(text, 0);
  const std::string_view rest = tag < text.size() ? text.substr(tag + 1) : "";
  return rest.substr(0, rest.find_first_of(" \t\r\n/>"));
}

}  // namespace save
