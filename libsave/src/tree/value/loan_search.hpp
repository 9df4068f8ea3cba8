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
  /// get past removed children, but ever more seldom while that keeps failing.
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

  /// The reader has borrowed the children up to `last`, or has found that one's changed form.
  void take_up_to(Value last) {
    unmatched_ = expected_ = last.node().next;
    misses_ = 0;
  }

  /// The reader has met a child that equals none. Returns the one that it most likely stands for.
  Value skip_expected() {
    const Value child = at(expected_);
    expected_ = child ? child.node().next : end_;
    return child;
  }

 private:
  Value at(NodeId id) const { return id < end_ ? Value(tree_, id) : Value(); }

  const Tree* tree_ = nullptr;
  NodeId unmatched_ = 0;
  NodeId expected_ = 0;  // As many children further on as were skipped since.
  NodeId end_ = 0;
  std::size_t misses_ = 0;
};

/// Whether a value is large enough for a reader to look for equal children in it.
inline bool is_worth_lending(Value value) {
  constexpr std::size_t kLeastBytes = 256;
  return value.is_container() && !value.has(Node::kUnread) && value.span().size() >= kLeastBytes;
}

}  // namespace save
