// An XML element as a tree, which is what paths, steps and the diff work on.
//
// An element with only text is that text, as a number or boolean where it reads as one. Any other
// is an object: "@name" for each attribute, a member for each name among its elements (a list where
// the name repeats), and "#text". Members are in the order of the file. "#order" lists the
// children's names where the members alone would hide that order.
//
// The tree is in place: its nodes point into the XML, and only text with references or escapes in
// it is copied.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "tree/value/tree.hpp"

namespace save {

/// What a node stands for, as its Node::type.
enum class XmlType : std::uint8_t { Element, Attribute, Text, Group, Order };

inline XmlType xml_type(Value value) {
  return static_cast<XmlType>(value.node().type);
}

/// Where the order of elements matters more, or less, to a game's loader than it does in plain XML.
struct XmlOrderRules {
  /// Whether the loader finds this child of the root element wherever it stands.
  bool (*ignores_place_of)(std::string_view root, Value child);
  /// Returns a note to append to "#order" if that must be shown for an element with these children.
  /// The note may be empty.
  std::optional<std::string_view> (*remark_on)(std::string_view name,
                                               std::span<const Value> children);
};

/// Checks all that read_xml_tree() does, without building the tree.
Result<void> check_xml(std::string_view source);

/// The top is always an object. `order` may be null.
Result<Tree> read_xml_tree(const Bytes& source, const XmlOrderRules* order);

/// The tree that read_xml_tree() would give with no order rules, for a text that is mostly the same
/// as that of `lender`. None if the text is damaged or unusual.
std::optional<Tree> read_similar_xml(const Bytes& source, std::shared_ptr<const Tree> lender);

/// The parts of an element, as spans of the source.
struct XmlTags {
  explicit XmlTags(Value element);

  bool is_self_closing() const { return content.data() == nullptr; }

  std::string_view whole;
  std::string_view name;
  std::string_view head;     ///< The start tag up to the end of its last attribute.
  std::string_view content;  ///< Between the tags.
};

/// Where the text of a single value lies in the source, not decoded.
std::string_view xml_text_span(Value single);
/// Moves the recorded source span of a decoded value by `shift` bytes. The sum wraps around, so it
/// can also move backwards.
void move_xml_text_span(Tree& tree, const Node& single, std::uint32_t shift);

}  // namespace save
