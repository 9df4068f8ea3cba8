#include "diff/references.hpp"

#include <algorithm>

#include "core/strings.hpp"

namespace save {

bool References::add_id(Value object, Value id, char scheme) {
  const std::string text = id.text();
  ids_.insert(id.id());
  return !text.empty() && std::ranges::all_of(text, is_digit) &&
         objects_.insert(object.id()).second && by_id_.emplace(scheme + text, object.id()).second;
}

std::optional<References> References::of(const Tree& tree) {
  const std::string_view text = tree.text.view();
  if (tree.is_xml || tree.is_prefs ||
      (text.find("$id\"") == std::string_view::npos &&
       text.find("RefIds\"") == std::string_view::npos)) {
    return std::nullopt;
  }
  References found;
  found.tree_ = &tree;
  if (const Value table = tree.root().member("references").member("RefIds");
      table.is(Kind::Array)) {
    found.table_ = table;
    for (const Value entry : table) {
      // Below zero, an id is a constant that means null or unknown.
      const Value id = entry.member("rid");
      if (!id || (!id.json().starts_with('-') && !found.add_id(entry, id, 'r'))) {
        return std::nullopt;
      }
    }
  }
  std::vector<std::pair<NodeId, std::string>> uses;
  for (NodeId node = 0; node < tree.nodes.size(); ++node) {
    const Value object(&tree, node);
    if (constexpr std::string_view kOdin = "\"$iref:"; object.json().starts_with(kOdin)) {
      uses.emplace_back(node, '$' + std::string(object.body().substr(kOdin.size() - 1)));
    }
    if (!object.is(Kind::Object)) {
      continue;
    }
    for (const Value member : object) {
      const bool alone = object.node().next == node + 2;
      const std::string_view name = member.name();
      if ((name == "$id" && !found.add_id(object, member, '$')) || (name == "$ref" && !alone) ||
          (name == "RefIds" && member != found.table_)) {
        return std::nullopt;
      }
      if (name == "$ref" || (name == "rid" && alone && found.table_ && !found.is_id(member) &&
                             !member.json().starts_with('-'))) {
        uses.emplace_back(node, name[0] + member.text());
      }
    }
  }
  for (const auto& [node, id] : uses) {
    const auto target = found.by_id_.find(id);
    if (target == found.by_id_.end()) {
      return std::nullopt;
    }
    found.targets_.emplace(node, target->second);
  }
  if (found.objects_.empty()) {
    return std::nullopt;
  }
  found.find_parents();
  return found;
}

void References::find_parents() {
  parents_.resize(tree_->nodes.size());
  for (NodeId node = 0; node < parents_.size(); ++node) {
    std::uint32_t index = 0;
    for (const Value child : Value(tree_, node)) {
      parents_[child.id()] = {node, index++};
    }
  }
}

std::vector<Value> References::objects() const {
  std::vector<Value> all;
  all.reserve(objects_.size());
  for (const NodeId node : objects_) {
    all.emplace_back(tree_, node);
  }
  return all;
}

Value References::target(Value value) const {
  const auto found = targets_.find(value.id());
  return found == targets_.end() ? Value() : Value(tree_, found->second);
}

std::vector<Foothold> References::steps_to(Value value) const {
  std::vector<Foothold> steps;
  for (NodeId node = value.id(); node != 0; node = parents_[node].first) {
    const auto [parent, index] = parents_[node];
    const bool is_member = Value(tree_, parent).is(Kind::Object);
    steps.push_back({{tree_, node},
                     is_member,
                     false,
                     is_member ? std::nullopt : std::optional<std::size_t>(index)});
  }
  std::ranges::reverse(steps);
  return steps;
}

}  // namespace save
