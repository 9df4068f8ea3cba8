// Two ways through a tree other than from a container to its children.
#pragma once

#include <string_view>

#include "tree/value/tree.hpp"

namespace save {

/// A value and all that lies inside it, in document order. Counting through the node ids is not
/// safe, because the items of an unread list have no nodes yet.
class Subtree {
 public:
  /// Whether the items of long lists of numbers are visited, which reads them.
  enum class Numbers : bool { Skip, Visit };

  explicit Subtree(Value top, Numbers numbers = Numbers::Visit)
      : at_(top), end_(top.node().next), numbers_(numbers) {}

  Subtree begin() const { return *this; }
  NodeId end() const { return end_; }
  bool operator!=(NodeId id) const { return at_.id() != id; }
  Value operator*() const { return at_; }
  Subtree& operator++() {
    at_ = numbers_ == Numbers::Skip && at_.has(Node::kUnread) ? *at_.end() : *at_.begin();
    return *this;
  }

 private:
  Value at_;
  NodeId end_;
  Numbers numbers_;
};

/// Takes the digits of the next number from the rest of an unread list's text. Empty at its end.
inline std::string_view take_number(std::string_view& rest) {
  const auto is_between = [](char c) { return c <= ' ' || c == ',' || c == '[' || c == ']'; };
  std::size_t begin = 0;
  while (begin < rest.size() && is_between(rest[begin])) {
    ++begin;
  }
  std::size_t end = begin;
  while (end < rest.size() && !is_between(rest[end])) {
    ++end;
  }
  const std::string_view number = rest.substr(begin, end - begin);
  rest.remove_prefix(end);
  return number;
}

}  // namespace save
