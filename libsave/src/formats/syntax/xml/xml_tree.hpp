// An XML element seen as JSON, which is what paths, steps and the diff work on.
//
// An element with only text is that text, as a number or boolean where it reads as one. Any other
// is an object: "@name" for each attribute, a member for each name among its elements (a list where
// the name repeats), and "#text". Members are in the order of the file. "#order" lists the
// children's names where the members alone would hide that order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "formats/syntax/xml/xml_reader.hpp"
#include "tree/value/tree.hpp"

namespace save {

/// What a node of the view stands for.
struct XmlOrigin {
  enum class Type : std::uint8_t { Element, Attribute, Text, Group, Order };

  Type type;
  const XmlElement* element;  ///< The element itself, or else the one that it is in.
  std::size_t index = 0;      ///< Of the attribute, or of the gap that holds the text.
};

struct XmlTree {
  Tree tree;
  std::vector<XmlOrigin> origins;  ///< By node.
};

/// A format's rule for the children of the root element whose order its loader ignores.
using XmlUnordered = bool (*)(const XmlElement& root, const XmlElement& child);

/// The top of the view is always an object. It points into `root`. `unordered` may be null.
Result<XmlTree> tree_of(const XmlElement& root, XmlUnordered unordered);

}  // namespace save
