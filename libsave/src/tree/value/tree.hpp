// The span tree: a text, and one flat array that says where each value in it lies.
//
// Nodes are in document order, so a container's descendants are the nodes from it up to its
// `next`. Nothing is converted: a number is its digits, and repeated names are all there.
//
// The text is JSON, unless the syntax's own text can serve (Node::kInPlace). The items of a long
// list of numbers have their ids from the start, but their nodes are written only when the list is
// entered (Node::kUnread). The same holds for children whose text is identical in another tree,
// called the lender, from which their nodes are then copied (Node::kBorrows). All are safe to use
// from several threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "os/memory.hpp"
#include "save/bytes.hpp"
#include "tree/value/rules.hpp"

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
  static constexpr std::uint8_t kEscaped = 1;      ///< A string with a backslash in it.
  static constexpr std::uint8_t kNameEscaped = 2;  ///< Its name is in Tree::unescaped_names.
  static constexpr std::uint8_t kUnread = 4;       ///< A list of numbers; see the top of this file.
  /// The span is not JSON. A string has any one byte on each side in place of its quotes, and a
  /// container's span is its stored bytes.
  static constexpr std::uint8_t kInPlace = 8;
  static constexpr std::uint8_t kDecoded = 16;      ///< The span is in Tree::decoded.
  static constexpr std::uint8_t kNameDecoded = 32;  ///< The name's span is in Tree::decoded.
  static constexpr std::uint8_t kBorrows = 64;  ///< Some of its children are in Deferred::loans.

  std::uint32_t begin;
  std::uint32_t end;
  std::uint32_t name_begin;  ///< A member's name with its quotes. Empty for other values.
  std::uint32_t name_end;
  NodeId next;
  Kind kind;
  std::uint8_t flags;
  std::uint8_t type;       ///< How the value is stored, in the syntax's own numbers.
  std::uint8_t name_type;  ///< Likewise for a member's name.
};

/// Where a value lies in the bytes of a binary syntax.
struct StoredSpan {
  std::uint32_t entry = 0;  ///< Where its name starts, or else `begin`.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

/// Consecutive children of one container whose text is the same in another tree.
struct Loan {
  NodeId first;
  NodeId lender_first;
  NodeId lender_end;
  std::uint32_t shift;  ///< From the lender's offsets to ours. It wraps around.

  NodeId end() const { return first + (lender_end - lender_first); }
};

struct Tree {
  /// What is worked out only when it is first needed.
  struct Deferred {
    std::mutex mutex;
    std::set<NodeId> unread;  ///< The containers whose children have no nodes yet.
    /// The ranges of ids that the reader has left without nodes, in order.
    std::vector<std::pair<NodeId, NodeId>> gaps;
    std::shared_ptr<const Tree> lender;
    std::map<NodeId, std::vector<Loan>> loans;  ///< By container.
    std::once_flag printed;
    std::unique_ptr<Tree> as_json;
  };

  Value root() const;
  /// A tree with the same nodes whose text is JSON. That is this one, unless it is in place.
  const Tree& as_json() const;
  /// Writes the nodes of an unread list's items, or of a container's borrowed children.
  void read_items(NodeId container) const;
  /// Does that everywhere, after which any id below nodes.size() can be used.
  void read_all() const;
  /// Makes a tree that was parsed from another's JSON behave like that one.
  void follow_rules_of(const Tree& other) {
    rules = other.rules;
    conventions = other.conventions;
  }

  Bytes text;
  mutable std::vector<Node, Uninitialized<Node>> nodes{};
  std::unordered_map<NodeId, std::string> unescaped_names{};
  std::string decoded{};  ///< In a tree that is in place, the JSON that its text does not spell.
  Bytes stored{};         ///< With `spans`, only for a binary syntax.
  std::vector<StoredSpan> spans{};
  std::unique_ptr<Deferred> deferred{};  ///< Only if some node is unread or in place.

  const ValueRules* rules = &kJsonRules;
  Conventions conventions{};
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
  const ValueRules& rules() const { return *tree_->rules; }
  NodeId id() const { return id_; }
  const Node& node() const { return tree_->nodes[id_]; }
  bool has(std::uint8_t flags) const { return (node().flags & flags) != 0; }
  Kind kind() const { return node().kind; }
  /// False for no value.
  bool is(Kind wanted) const { return tree_ != nullptr && kind() == wanted; }
  bool is_container() const { return is(Kind::Array) || is(Kind::Object); }
  bool is_member() const { return node().name_end != 0; }
  /// Whether `other` is this value or lies inside it.
  bool contains(Value other) const {
    return tree_ == other.tree_ && other.id_ >= id_ && other.id_ < node().next;
  }

  /// Whether its syntax is made of elements. Such a syntax, like XML, cannot distinguish one
  /// element from a list of one, or empty text from an empty object, so neither do paths and the
  /// diff.
  bool has_elements() const { return rules().role_of != nullptr; }
  /// The role that a member of this name would have in this value's tree.
  Role role_of(std::string_view member) const {
    return has_elements() ? rules().role_of(member) : Role::Member;
  }
  /// Member for a value that has no name.
  Role role() const { return has_elements() && is_member() ? role_of(name()) : Role::Member; }
  /// An element that is not repeated, and so also a list of itself.
  bool is_lone_element() const { return role() == Role::Element && !is(Kind::Array); }
  bool is_element() const {
    return has_elements() && !is(Kind::Array) && (!is_member() || is_lone_element());
  }
  /// The list that repeated elements make.
  bool is_repetition() const { return has_elements() && is(Kind::Array); }
  bool is_list() const { return is(Kind::Array) || is_lone_element(); }
  /// An object, or an element with nothing but white space in it.
  bool takes_members() const;
  /// The text of an element that also has attributes, and otherwise the value itself.
  Value own_text() const;
  /// The items of something for which is_list() holds.
  std::vector<Value> items() const { return is(Kind::Array) ? children() : std::vector{*this}; }

  /// Exactly as the JSON text spells it. For a string or container that is in place, the first call
  /// prints the whole tree, so prefer copy_json() where only a few values are needed.
  std::string_view json() const { return has(Node::kInPlace) ? printed() : span(); }
  std::string copy_json() const;
  /// What stands between a string's quotes.
  std::string_view body() const { return {span().data() + 1, span().size() - 2}; }
  bool is_empty_text() const { return is(Kind::String) && body().empty(); }
  /// A string unescaped; any other value as json().
  std::string text() const;
  /// A member's name, unescaped.
  std::string_view name() const {
    return has(Node::kNameEscaped | Node::kNameDecoded)
               ? unusual_name()
               : std::string_view(tree_->text.view().data() + node().name_begin + 1,
                                  node().name_end - node().name_begin - 2);
  }
  /// The node's own span, in whichever text it lies.
  std::string_view span() const {
    const char* base = has(Node::kDecoded) ? tree_->decoded.data() : tree_->text.view().data();
    return {base + node().begin, node().end - node().begin};
  }
  /// Its bytes in a binary syntax. Empty in any other.
  std::string_view stored() const;

  /// The members or items; none for other values.
  Iterator begin() const;
  Iterator end() const;
  bool empty() const { return node().next == id_ + 1; }
  /// These walk the children.
  std::size_t size() const;
  std::vector<Value> children() const;
  /// As items(), but a borrowed item is the lender's own value, so that no nodes are written. Use
  /// the result only to read values, since such an item is not in this tree. This value must have
  /// Node::kBorrows.
  std::vector<Value> items_or_lenders() const;
  std::vector<std::string> names() const;
  /// The first member of this name. Nothing if there is none, or if this is not an object.
  Value member(std::string_view wanted) const;

 private:
  std::string_view printed() const;
  std::string_view unusual_name() const;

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
  if (has(Node::kUnread | Node::kBorrows)) {
    tree_->read_items(id_);
  }
  return Iterator({tree_, id_ + 1});
}

inline Value::Iterator Value::end() const {
  return Iterator({tree_, node().next});
}

inline Value Tree::root() const {
  return {this, 0};
}

/// Whether two values are certainly the same, judged by their text and stored bytes alone. After
/// false, they may still be equal.
bool are_spelled_alike(Value a, Value b);

/// Equality as in RFC 6902: member order, escapes and the spelling of numbers do not count.
bool equivalent(Value a, Value b);

/// json() without the white space between tokens.
std::string compact(Value value);

}  // namespace save
