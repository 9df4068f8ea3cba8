#include "tree/value/tree.hpp"

#include <algorithm>

#include "base/decimal.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "tree/value/builder.hpp"
#include "tree/value/walk.hpp"

namespace save {
namespace {

// The reader of a tree that is in place has made sure that its JSON is not too large.
Tree printed_tree(Value top) {
  TreeBuilder builder(top.rules(), top.tree().conventions);
  builder.copy(top);
  return *builder.finish();
}

// The caller holds the tree's mutex. A large container inside stays borrowed until it is entered.
void copy_loan(const Tree& tree, const Loan& loan) {
  constexpr NodeId kLarge = 512;
  Tree::Deferred& deferred = *tree.deferred;
  for (NodeId from = loan.lender_first; from < loan.lender_end;) {
    const NodeId id = loan.first + (from - loan.lender_first);
    const Node& lent = deferred.lender->nodes[from];
    const std::uint32_t shift = (lent.flags & Node::kDecoded) != 0 ? 0 : loan.shift;
    const std::uint32_t name_shift =
        lent.name_end == 0 || (lent.flags & Node::kNameDecoded) != 0 ? 0 : loan.shift;
    Node& node = tree.nodes[id] = lent;
    node.begin += shift;
    node.end += shift;
    node.name_begin += name_shift;
    node.name_end += name_shift;
    node.next += id - from;
    if ((lent.flags & Node::kUnread) == 0 && lent.next - from > kLarge) {
      node.flags |= Node::kBorrows;
      deferred.loans[id] = {{id + 1, from + 1, lent.next, loan.shift}};
    }
    const bool waits = (node.flags & (Node::kUnread | Node::kBorrows)) != 0;
    if (waits) {
      deferred.unread.insert(id);
    }
    from = waits ? lent.next : from + 1;
  }
}

}  // namespace

std::string_view describe(Kind kind) {
  switch (kind) {
    case Kind::Null: return "null";
    case Kind::Bool: return "a boolean";
    case Kind::Number: return "a number";
    case Kind::String: return "text";
    case Kind::Array: return "a list";
    case Kind::Object: return "an object";
  }
  return {};
}

const Tree& Tree::as_json() const {
  if (!root().has(Node::kInPlace)) {
    return *this;
  }
  std::call_once(deferred->printed,
                 [&] { deferred->as_json = std::make_unique<Tree>(printed_tree(root())); });
  return *deferred->as_json;
}

void Tree::read_items(NodeId container) const {
  const std::lock_guard lock(deferred->mutex);
  if (deferred->unread.erase(container) == 0) {
    return;
  }
  if (Value(this, container).has(Node::kBorrows)) {
    for (const Loan& loan : deferred->loans.at(container)) {
      copy_loan(*this, loan);
    }
    return;
  }
  std::string_view rest = Value(this, container).span();
  for (NodeId id = container + 1; id < nodes[container].next; ++id) {
    const std::string_view number = take_number(rest);
    const auto begin = static_cast<std::uint32_t>(number.data() - text.view().data());
    nodes[id] = {
        begin, begin + static_cast<std::uint32_t>(number.size()), 0, 0, id + 1, Kind::Number, 0, 0,
        0};
  }
}

void Tree::read_all() const {
  while (deferred) {
    std::unique_lock lock(deferred->mutex);
    if (deferred->unread.empty()) {
      return;
    }
    const NodeId container = *deferred->unread.begin();
    lock.unlock();
    read_items(container);
  }
}

std::string_view Value::printed() const {
  return Value(&tree_->as_json(), id_).span();
}

std::string Value::copy_json() const {
  return std::string(has(Node::kInPlace) ? printed_tree(*this).text.view() : span());
}

std::string_view Value::unusual_name() const {
  if (has(Node::kNameEscaped)) {
    return tree_->unescaped_names.at(id_);
  }
  return {tree_->decoded.data() + node().name_begin + 1, node().name_end - node().name_begin - 2};
}

std::string_view Value::stored() const {
  if (tree_->spans.empty()) {
    return {};
  }
  const StoredSpan& at = tree_->spans[id_];
  return tree_->stored.view().substr(at.begin, at.end - at.begin);
}

std::string Value::text() const {
  if (kind() != Kind::String) {
    return copy_json();
  }
  return has(Node::kEscaped) ? unescape(body()) : std::string(body());
}

bool Value::takes_members() const {
  return is(Kind::Object) || (is_element() && is(Kind::String) && trimmed(text()).empty());
}

Value Value::own_text() const {
  const Value inside = is_element() ? member(rules().text_member) : Value();
  return inside ? inside : *this;
}

std::size_t Value::size() const {
  if (has(Node::kUnread)) {
    return node().next - id_ - 1;
  }
  std::size_t count = 0;
  for (auto child = begin(); child != end(); ++child) {
    ++count;
  }
  return count;
}

std::vector<Value> Value::children() const {
  constexpr NodeId kUsual = 16;
  std::vector<Value> out;
  out.reserve(std::min(node().next - id_ - 1, kUsual));
  for (const Value child : *this) {
    out.push_back(child);
  }
  return out;
}

std::vector<Value> Value::items_or_lenders() const {
  Tree::Deferred& deferred = *tree_->deferred;
  std::unique_lock lock(deferred.mutex);
  const std::vector<Loan>& loans = deferred.loans.at(id_);
  lock.unlock();
  std::vector<Value> out;
  auto loan = loans.begin();
  for (NodeId id = id_ + 1; id < node().next;) {
    if (loan == loans.end() || loan->first != id) {
      id = out.emplace_back(tree_, id).node().next;
      continue;
    }
    for (NodeId from = loan->lender_first; from < loan->lender_end;) {
      from = out.emplace_back(deferred.lender.get(), from).node().next;
    }
    id = (loan++)->end();
  }
  return out;
}

std::vector<std::string> Value::names() const {
  std::vector<std::string> out;
  for (const Value child : *this) {
    out.emplace_back(child.name());
  }
  return out;
}

Value Value::member(std::string_view wanted) const {
  if (is(Kind::Object)) {
    for (const Value child : *this) {
      if (child.name() == wanted) {
        return child;
      }
    }
  }
  return {};
}

bool are_spelled_alike(Value a, Value b) {
  if (a == b) {
    return true;
  }
  if (a.kind() != b.kind()) {
    return false;
  }
  if (a.is(Kind::String) ? a.body() != b.body() : a.span() != b.span()) {
    return false;
  }
  if (a.rules().type_names.empty() || &a.rules() != &b.rules()) {
    return true;
  }
  return a.node().type == b.node().type && a.node().name_type == b.node().name_type &&
         a.stored() == b.stored();
}

bool equivalent(Value a, Value b) {
  if (a.kind() != b.kind()) {
    const bool untyped =
        (a.rules().is_untyped || b.rules().is_untyped) && !a.is_container() && !b.is_container();
    return untyped && a.text() == b.text();
  }
  if (!a.is_container()) {
    return a.is(Kind::Number) ? same_number(a.json(), b.json()) : a.text() == b.text();
  }
  std::vector<Value> left = a.children();
  std::vector<Value> right = b.children();
  if (a.is(Kind::Object)) {
    std::ranges::stable_sort(left, {}, &Value::name);
    std::ranges::stable_sort(right, {}, &Value::name);
    if (!std::ranges::equal(left, right, {}, &Value::name, &Value::name)) {
      return false;
    }
  }
  return std::ranges::equal(left, right, equivalent);
}

std::string compact(Value value) {
  if (value.has(Node::kInPlace)) {
    return value.copy_json();
  }
  const std::string_view json = value.json();
  std::string out;
  bool in_string = false;
  for (std::size_t i = 0; i < json.size(); ++i) {
    if (json[i] == '\\') {
      out += json[i++];
    } else if (json[i] == '"') {
      in_string = !in_string;
    } else if (!in_string && is_space(json[i])) {
      continue;
    }
    out += json[i];
  }
  return out;
}

}  // namespace save
