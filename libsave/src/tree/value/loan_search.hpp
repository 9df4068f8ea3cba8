// Finds, for each child that a reader meets, an equal one among the children of a container in
// another tree. The search only goes forward, as most children keep their order.
#pragma once

#include <bit>
#include <cstddef>

#include "tree/value/tree.hpp"

namespace save {

class LoanSearch {
 public:
  LoanSearch() = default;
  /// `lender` must be neither unread nor borrowed.
  explicit LoanSearch(Value lender)
      : tree_(&lender.tree()),
        unmatched_(lender.id() + 1),
        expected_(unmatched_),
        end_(lender.node().next) {}

  /// The child after `child`, or nothing.
  Value after(Value child) const { return at(child.node().next); }

  /// The child that is expected next, if `is_wanted` holds for it. Otherwise it looks further, to
  /// get past removed children, but less and less often while that keeps failing.
  template <class Test>
  Value find(const Test& is_wanted) {
    constexpr std::size_t kReach = 16;
    if (const Value child = at(expected_); child && is_wanted(child)) {
      return child;
    }
    ++misses_;
    return find_near(is_wanted, std::has_single_bit(misses_) ? kReach * misses_ : 0);
  }

  /// Looks at the first `most` children after the last one that was taken.
  template <class Test>
  Value find_near(const Test& is_wanted, std::size_t most) const {
    for (Value child = at(unmatched_); child && most > 0; child = after(child), --most) {
      if (is_wanted(child)) {
        return child;
      }
    }
    return {};
  }

  /// Call it when the reader has borrowed the children up to `last`, or has found a changed form of
  /// `last`.
  void take_up_to(Value last) {
    unmatched_ = expected_ = last.node().next;
    misses_ = 0;
  }

  /// Call it when the reader meets a child that has no equal. Returns the lender's child that most
  /// likely corresponds to it.
  Value skip_expected() {
    const Value child = at(expected_);
    expected_ = child ? child.node().next : end_;
    return child;
  }

 private:
  Value at(NodeId id) const { return id < end_ ? Value(tree_, id) : Value(); }

  const Tree* tree_ = nullptr;
  NodeId unmatched_ = 0;
  NodeId expected_ = 0;  // `unmatched_`, advanced by one child for each skip_expected().
  NodeId end_ = 0;
  std::size_t misses_ = 0;
};

/// Whether a value is large enough for a reader to look for equal children in it.
inline bool is_worth_lending(Value value) {
  constexpr std::size_t kLeastBytes = 256;
  return value.is_container() && !value.has(Node::kUnread) && value.span().size() >= kLeastBytes;
}

}  // namespace save
