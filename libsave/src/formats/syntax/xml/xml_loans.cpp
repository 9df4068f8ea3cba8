#include "formats/syntax/xml/xml_loans.hpp"

#include <algorithm>
#include <utility>

#include "base/strings.hpp"
#include "formats/syntax/xml/xml_tree.hpp"

namespace save {
namespace {

// Returns the member of `parent` to borrow from. There is none if `parent` has an "#order", since
// that would have to name each skipped element.
Value member_to_lend(Value parent, std::string_view name) {
  constexpr std::size_t kMostMembers = 256;
  Value found;
  std::size_t count = 0;
  for (const Value member : parent) {
    if (++count > kMostMembers || xml_type(member) == XmlType::Order) {
      return {};
    }
    found = member.name() == name ? member : found;
  }
  return is_worth_lending(found) ? found : Value();
}

}  // namespace

XmlLoans::XmlLoans(Tree& tree, std::shared_ptr<const Tree> lender)
    : tree_(tree), lender_(*lender), next_twin_(lender->root()) {
  tree.decoded = lender->decoded;
  tree.deferred->lender = std::move(lender);
}

std::optional<XmlLoans::Stretch> XmlLoans::find(std::string_view rest, std::string_view name) {
  Element& parent = open_.back();
  if (parent.twin && std::exchange(parent.last_name, name) != name) {
    parent.last_member = member_to_lend(parent.twin, name);
    parent.search = parent.last_member ? LoanSearch(parent.last_member) : LoanSearch();
  }
  next_twin_ = parent.last_member;
  if (!next_twin_.is(Kind::Array)) {
    return std::nullopt;
  }
  return find_in_list(parent.search, rest);
}

std::optional<XmlLoans::Stretch> XmlLoans::find_in_list(LoanSearch& search, std::string_view rest) {
  const Value first = search.find([&](Value item) {
    return item.is(Kind::Object) && item.id() >= lent_until_ && rest.starts_with(item.span());
  });
  if (!first) {
    const Value likely = search.skip_expected();
    next_twin_ = is_worth_lending(likely) ? likely : Value();
    return std::nullopt;
  }
  const std::string_view source = lender_.text.view();
  Value last = first;
  for (Value next = search.after(last); next.is(Kind::Object); next = search.after(last)) {
    const std::size_t from = last.node().end;
    if (!trimmed(source.substr(from, next.node().begin - from)).empty() ||
        !rest.substr(from - first.node().begin)
             .starts_with(source.substr(from, next.node().end - from))) {
      break;
    }
    last = next;
  }
  search.take_up_to(last);
  if (last == first) {
    next_twin_ = is_worth_lending(first) ? first : Value();
    return std::nullopt;
  }
  const auto shift =
      static_cast<std::uint32_t>(rest.data() - tree_.text.view().data()) - first.node().begin;
  return Stretch{lend(first, first, shift), lend(search.after(first), last, shift)};
}

std::string_view XmlLoans::lend(Value first, Value last, std::uint32_t shift) {
  lent_until_ = last.node().next;
  for (NodeId id = first.id(); id < lent_until_; ++id) {
    if (const Value value(&lender_, id);
        value.has(Node::kDecoded) && xml_type(value) != XmlType::Order) {
      move_xml_text_span(tree_, value.node(), shift);
    }
  }
  const std::uint32_t begin = first.node().begin + shift;
  loans_[begin] = {0, first.id(), lent_until_, shift};
  return tree_.text.view().substr(begin, last.node().end - first.node().begin);
}

bool XmlLoans::finish() {
  // Whether blank text is kept can depend on an ancestor's xml:space, which may differ in the
  // lender.
  if (tree_.decoded.find("@xml:space") != std::string::npos) {
    return false;
  }
  const auto built = std::exchange(tree_.nodes, {});
  const auto loan_at = [&](const Node& node) {
    return (node.flags & Node::kBorrows) != 0 ? &loans_.at(node.begin) : nullptr;
  };
  std::vector<NodeId> ids{0};  // For each node that was built, its id from now on.
  ids.reserve(built.size() + 1);
  for (const Node& node : built) {
    const Loan* loan = loan_at(node);
    ids.push_back(ids.back() + (loan == nullptr ? 1 : loan->lender_end - loan->lender_first));
  }
  tree_.nodes.resize(ids.back());
  // Each ancestor, and whether a list in it borrows nodes.
  std::vector<std::pair<NodeId, bool>> above;
  for (NodeId old = 0; old < built.size(); ++old) {
    while (!above.empty() && tree_.nodes[above.back().first].next <= ids[old]) {
      above.pop_back();
    }
    if (Loan* loan = loan_at(built[old])) {
      const NodeId list = above.back().first;
      loan->first = ids[old];
      tree_.nodes[list].flags |= Node::kBorrows;
      tree_.deferred->unread.insert(list);
      tree_.deferred->loans[list].push_back(*loan);
      above[above.size() - 2].second = true;
      continue;
    }
    tree_.nodes[ids[old]] = built[old];
    tree_.nodes[ids[old]].next = ids[built[old].next];
    if (xml_type({&tree_, ids[old]}) == XmlType::Order && above.back().second) {
      return false;
    }
    above.emplace_back(ids[old], false);
  }
  tree_.total_nesting = std::max(tree_.total_nesting, lender_.total_nesting);
  return true;
}

}  // namespace save
