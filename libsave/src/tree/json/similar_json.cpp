#include "tree/json/similar_json.hpp"

#include <limits>
#include <utility>

#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "tree/json/json_reader.hpp"
#include "tree/json/json_writer.hpp"
#include "tree/value/loan_search.hpp"

namespace save {
namespace {

// Each step returns false if the text is damaged or unusual.
class SimilarReader {
 public:
  SimilarReader(Tree& tree, const Tree& lender)
      : tree_(tree),
        lender_(lender),
        text_(tree.text.view()),
        at_(text_.size() - without_bom(text_).size()) {}

  bool read() { return read_value(lender_.root(), 0) && trimmed(text_.substr(at_)).empty(); }

 private:
  NodeId next_id() const { return static_cast<NodeId>(tree_.nodes.size()); }
  std::uint32_t offset() const { return static_cast<std::uint32_t>(at_); }

  char peek_after_space() {
    while (at_ < text_.size() && is_space(text_[at_])) {
      ++at_;
    }
    return at_ < text_.size() ? text_[at_] : '\0';
  }

  bool take(char c) {
    const bool there = peek_after_space() == c;
    at_ += there ? 1U : 0U;
    return there;
  }

  // `twin` is the lender's value that is most likely to be similar, or nothing.
  bool read_value(Value twin, std::size_t depth) {
    constexpr std::size_t kDeepest = 64;
    if (is_worth_lending(twin) && depth < kDeepest && peek_after_space() == twin.span().front()) {
      return read_container(twin, depth + 1);
    }
    const NodeId id = next_id();
    if (!read_json_value(tree_, at_, depth)) {
      return false;
    }
    at_ = tree_.nodes[id].end;
    return true;
  }

  bool read_container(Value twin, std::size_t depth) {
    const NodeId id = next_id();
    const char closer = twin.span().back();
    add_node(tree_, {offset(), 0, 0, 0, 0, twin.kind(), 0, 0, 0});
    ++at_;
    LoanSearch search(twin);
    if (!take(closer)) {
      do {
        if (!borrow(id, search) && !read_child(twin.kind(), search, depth)) {
          return false;
        }
      } while (take(','));
      if (!take(closer)) {
        return false;
      }
    }
    tree_.nodes[id].end = offset();
    tree_.nodes[id].next = next_id();
    return true;
  }

  bool read_child(Kind parent, LoanSearch& search, std::size_t depth) {
    constexpr std::size_t kNear = 16;
    Value twin = search.skip_expected();
    if (parent == Kind::Array) {
      return read_value(twin, depth);
    }
    const NodeId id = next_id();
    if (peek_after_space() != '"' || !read_value({}, depth)) {
      return false;
    }
    const Node name = tree_.nodes[id];
    const auto has_name = [body = Value(&tree_, id).body()](Value member) {
      return member.name() == body;
    };
    tree_.nodes.pop_back();
    twin = twin && has_name(twin) ? twin : search.find_near(has_name, kNear);
    if (twin) {
      search.take_up_to(twin);
    }
    if (name.flags != 0 || !take(':') || !read_value(twin, depth)) {
      return false;
    }
    tree_.nodes[id].name_begin = name.begin;
    tree_.nodes[id].name_end = name.end;
    return true;
  }

  // Whether the text at `here` equals the lender's text from `from` to the end of `child`. One more
  // byte is compared, to check that a number ends there too.
  bool matches(std::size_t here, std::size_t from, Value child) const {
    return text_.substr(here).starts_with(
        lender_.text.view().substr(from, child.node().end + 1 - from));
  }

  // Skips as many children as equal the lender's. False if the next one equals none.
  bool borrow(NodeId container, LoanSearch& search) {
    peek_after_space();
    const Value first = search.find([&](Value each) { return matches(at_, start_of(each), each); });
    if (!first) {
      return false;
    }
    const auto shift = static_cast<std::uint32_t>(at_ - start_of(first));
    Value last;
    for (Value next = first; next && (!last || matches(at_, last.node().end, next));
         next = search.after(last)) {
      last = next;
      at_ = std::uint32_t{last.node().end + shift};
    }
    search.take_up_to(last);
    const Loan loan{next_id(), first.id(), last.node().next, shift};
    leave_gap(tree_, container, Node::kBorrows, loan.end() - loan.first, at_);
    tree_.deferred->loans[container].push_back(loan);
    return true;
  }

  Tree& tree_;
  const Tree& lender_;
  std::string_view text_;
  std::size_t at_;
};

}  // namespace

std::optional<Tree> read_similar_json(Bytes text, std::shared_ptr<const Tree> lender) {
  if (text.size() >= std::numeric_limits<std::uint32_t>::max() ||
      !lender->unescaped_names.empty() || (lender->deferred && lender->deferred->lender)) {
    return std::nullopt;
  }
  Tree tree{.text = std::move(text),
            .deferred = std::make_unique<Tree::Deferred>(),
            .total_nesting = lender->total_nesting};
  tree.nodes.reserve(lender->nodes.size() + lender->nodes.size() / 8);
  if (!SimilarReader(tree, *lender).read()) {
    return std::nullopt;
  }
  tree.deferred->lender = std::move(lender);
  return tree;
}

}  // namespace save
