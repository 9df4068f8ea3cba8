// The span tree: a JSON text, and one flat array that says where each value in it lies.
//
// Nodes are in document order, so a container's descendants are the nodes from it up to its
// `next`. Nothing is converted: a number is its digits, and repeated names are all there.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "save/bytes.hpp"

namespace save {

inline constexpr std::size_t kMaxNesting = 1000;
inline constexpr std::size_t kMaxStringNesting = 8;
/// For Tree::total_nesting. It bounds the stack of every walk that recurses into strings.
inline constexpr std::size_t kMaxTotalNesting = 2 * kMaxNesting;

using NodeId = std::uint32_t;

enum class Kind : std::uint8_t { Null, Bool, Number, String, Array, Object };

/// "a list", "text" and so on, for messages.
std::string_view describe(Kind kind);

struct Node {
  std::uint32_t begin;
  std::uint32_t end;
  std::uint32_t name_begin;  ///< A member's name with its quotes. Empty for other values.
  std::uint32_t name_end;
  NodeId next;
  Kind kind;
  bool escaped;       ///< A string with a backslash in it.
  bool name_escaped;  ///< Its name is in Tree::unescaped_names.
};

class Value;

struct Tree {
  Value root() const;
  /// Whether the text is not what is stored, so that only edits of single nodes carry over.
  bool is_view() const { return is_xml || is_prefs || is_dialect; }

  Bytes text;
  std::vector<Node> nodes;
  std::unordered_map<NodeId, std::string> unescaped_names;
  /// The view of an XML text, in which a repeated element is a list. XML cannot tell one element
  /// from a list of one, or empty text from an empty object, so neither do paths and the diff.
  bool is_xml = false;
  /// The view of a prefs file, in which 5 is an int and 5.0 a float, and the game tells them apart.
  bool is_prefs = false;
  /// The strict JSON that a text in a dialect stands for.
  bool is_dialect = false;
  std::size_t string_depth = 0;  ///< How many strings this text lies inside.
  /// The deepest nesting in this text, plus that of each text that it lies inside.
  std::size_t total_nesting = 0;
};

/// A node of a tree that outlives it, or nothing.
class Value {
 public:
  class Iterator;

  Value() = default;
  Value(const Tree* tree, NodeId id) : tree_(tree), id_(id) {}

  explicit operator bool() const { return tree_ != nullptr; }
  friend bool operator==(const Value&, const Value&) = default;

  const Tree& tree() const { return *tree_; }
  NodeId id() const { return id_; }
  const Node& node() const { return tree_->nodes[id_]; }
  Kind kind() const { return node().kind; }
  /// False for no value.
  bool is(Kind wanted) const { return tree_ != nullptr && kind() == wanted; }
  bool is_container() const { return is(Kind::Array) || is(Kind::Object); }

  /// An XML element that is not repeated, and so also a list of itself.
  bool is_lone_element() const {
    return tree_->is_xml && node().name_end != 0 && !is(Kind::Array) && !name().starts_with('@') &&
           !name().starts_with('#');
  }
  bool is_element() const {
    return tree_->is_xml && !is(Kind::Array) && (node().name_end == 0 || is_lone_element());
  }
  bool is_list() const { return is(Kind::Array) || is_lone_element(); }
  /// An object, or an XML element with nothing but white space in it.
  bool takes_members() const;
  /// The text of an XML element that also has attributes, and otherwise the value itself.
  Value own_text() const;
  /// The items of something for which is_list() holds.
  std::vector<Value> items() const { return is(Kind::Array) ? children() : std::vector{*this}; }

  /// Exactly as the text spells it.
  std::string_view json() const { return span(node().begin, node().end); }
  /// What stands between a string's quotes.
  std::string_view body() const { return span(node().begin + 1, node().end - 1); }
  /// A string unescaped; any other value as json().
  std::string text() const;
  /// A member's name, unescaped.
  std::string_view name() const {
    return node().name_escaped ? std::string_view(tree_->unescaped_names.at(id_))
                               : span(node().name_begin + 1, node().name_end - 1);
  }

  /// The members or items; none for other values.
  Iterator begin() const;
  Iterator end() const;
  bool empty() const { return node().next == id_ + 1; }
  /// These walk the children.
  std::size_t size() const;
  std::vector<Value> children() const;
  std::vector<std::string> names() const;
  /// The first member of this name. Nothing if there is none, or if this is no object.
  Value member(std::string_view wanted) const;

 private:
  std::string_view span(std::uint32_t from, std::uint32_t to) const {
    return {tree_->text.view().data() + from, to - from};
  }

  const Tree* tree_ = nullptr;
  NodeId id_ = 0;
};

class Value::Iterator {
 public:
  explicit Iterator(Value at) : at_(at) {}

  Value operator*() const { return at_; }
  Iterator& operator++() {
    at_.id_ = at_.node().next;
    return *this;
  }
  friend bool operator==(const Iterator&, const Iterator&) = default;

 private:
  Value at_;
};

inline Value::Iterator Value::begin() const {
  return Iterator({tree_, id_ + 1});
}

inline Value::Iterator Value::end() const {
  return Iterator({tree_, node().next});
}

inline Value Tree::root() const {
  return {this, 0};
}

/// Equality as in RFC 6902: member order, escapes and the spelling of numbers do not count.
bool equivalent(Value a, Value b);

/// json() without the white space between tokens.
std::string compact(Value value);

}  // namespace save
