// Reads a small piece of XML into elements that know where each of their bytes lies. A whole save
// is read as a tree instead; see xml_tree.hpp.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "formats/syntax/xml/xml_scanner.hpp"
#include "save/result.hpp"

namespace save {

/// All views are into the source.
struct XmlAttribute {
  std::string_view name;
  std::string_view value;  ///< Between the quotes, not decoded.
};

struct XmlElement {
  bool is_self_closing() const { return content.data() == nullptr; }
  /// The stretch of content before child `index`, or after the last.
  std::string_view gap(std::size_t index) const;
  const XmlAttribute* attribute(std::string_view wanted) const;

  std::string_view whole;
  std::string_view name;
  std::string_view content;  ///< Between the tags.
  std::vector<XmlAttribute> attributes;
  std::vector<XmlElement> children;
};

bool is_xml(std::string_view bytes);

/// The root element. An error has a position, and its message starts with the line and column.
Result<XmlElement> read_xml(std::string_view source, Doctype doctype = Doctype::Refuse);

}  // namespace save
