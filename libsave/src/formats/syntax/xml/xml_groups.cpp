#include "formats/syntax/xml/xml_groups.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>

namespace save {
namespace {

// Where an element or a text lies in the source.
std::string_view source_of_child(Value child) {
  return xml_type(child) == XmlType::Text ? xml_text_span(child) : XmlTags(child).whole;
}

}  // namespace

std::size_t XmlGrouper::group_named(std::string_view name) {
  constexpr std::size_t kMostSearched = 24;
  if (!groups_.empty() && groups_.back().name == name) {
    return groups_.size() - 1;
  }
  for (std::size_t i = 0; i < std::min(groups_.size(), kMostSearched); ++i) {
    if (groups_[i].name[0] == name[0] && groups_[i].name == name) {
      return i;
    }
  }
  if (groups_.size() >= kMostSearched) {
    if (const auto [known, fresh] = by_name_.emplace(name, groups_.size()); !fresh) {
      return known->second;
    }
  }
  groups_.push_back({name, 0});
  return groups_.size() - 1;
}

XmlGrouper::Grouped XmlGrouper::group(std::string_view name, NodeId first, bool is_mixed,
                                      bool is_root) {
  children_.clear();
  group_of_.clear();
  groups_.clear();
  if (!by_name_.empty()) {
    decltype(by_name_)().swap(by_name_);
  }
  bool drops_some = false;
  for (NodeId id = first; id < tree_.nodes.size(); id = tree_.nodes[id].next) {
    const Value child(&tree_, id);
    if (!is_mixed && xml_type(child) == XmlType::Text) {
      drops_some = true;
      continue;
    }
    children_.push_back(child);
    group_of_.push_back(group_named(child.name()));
    ++groups_[group_of_.back()].size;
  }
  Grouped grouped{groups_.size() < children_.size(), order_of(name, is_mixed, is_root)};
  if (grouped.has_lists || drops_some) {
    rearrange(first, drops_some);
  }
  return grouped;
}

std::string XmlGrouper::order_of(std::string_view name, bool is_mixed, bool is_root) const {
  if (rules_ == nullptr && !is_mixed && std::ranges::is_sorted(group_of_)) {
    return {};
  }
  const auto remark = rules_ == nullptr ? std::nullopt : rules_->remark_on(name, children_);
  bool matters = is_mixed || remark;
  std::string order;
  std::size_t last_group = 0;
  for (std::size_t i = 0; i < children_.size(); ++i) {
    if (!is_root || rules_ == nullptr || !rules_->ignores_place_of(name, children_[i])) {
      matters = matters || group_of_[i] < last_group;
      last_group = group_of_[i];
      order.append(order.empty() ? "" : " ").append(children_[i].name());
    }
  }
  return matters ? order.append(remark.value_or("")) : std::string();
}

// Rewrites the children from the last to the first, group by group. If they are already in group
// order, each only moves towards the end, so no temporary copy is needed.
void XmlGrouper::rearrange(NodeId first, bool drops_some) {
  auto& nodes = tree_.nodes;
  std::vector<std::size_t> sorted(children_.size());
  std::iota(sorted.begin(), sorted.end(), 0);
  std::vector<Node> copy;
  if (drops_some || !std::ranges::is_sorted(group_of_)) {
    std::ranges::stable_sort(sorted, {}, [&](std::size_t i) { return group_of_[i]; });
    copy.assign(nodes.begin() + first, nodes.end());
  }
  NodeId out = first + static_cast<NodeId>(std::ranges::count_if(
                           groups_, [](const Group& group) { return group.size > 1; }));
  for (const Value child : children_) {
    out += child.node().next - child.id();
  }
  nodes.resize(out);
  const Node* old = copy.empty() ? nodes.data() + first : copy.data();
  const auto offset = [&](const char* at) {
    return static_cast<std::uint32_t>(at - tree_.text.view().data());
  };
  auto next = sorted.rbegin();
  std::ranges::reverse(groups_);
  for (const Group& group : groups_) {
    Node list{
        0, 0, 0, 0, out, Kind::Array, Node::kInPlace, static_cast<std::uint8_t>(XmlType::Group), 0};
    for (std::size_t left = group.size; left > 0; --left) {
      const NodeId from = children_[*next++].id();
      const NodeId shift =
          out - old[from - first].next;  // It wraps around for a move to the front.
      for (NodeId id = old[from - first].next; id-- > from;) {
        nodes[--out] = old[id - first];
        nodes[out].next += shift;
      }
      if (group.size > 1) {
        Node& item = nodes[out];
        list.end = left == group.size ? offset(source_of_child({&tree_, out}).end()) : list.end;
        list.name_begin = std::exchange(item.name_begin, 0);
        list.name_end = std::exchange(item.name_end, 0);
        list.flags |= item.flags & Node::kNameDecoded;
        item.flags &= static_cast<std::uint8_t>(~Node::kNameDecoded);
      }
    }
    if (group.size > 1) {
      list.begin = offset(source_of_child({&tree_, out}).begin());
      nodes[--out] = list;
    }
  }
}

}  // namespace save
