#include "tree/compare/references.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "tree/value/walk.hpp"

namespace save {

bool may_have_member(const Tree& tree, std::string_view name) {
  return tree.rules->is_json &&
         tree.text.view().find(std::string(name) + '"') != std::string_view::npos;
}

bool References::add_id(Value object, Value id, char scheme) {
  const std::string text = id.text();
  ids_.insert(id.id());
  // Only in JSON could an id that is not a number be the game's own data.
  return !text.empty() && (!id.rules().is_json || std::ranges::all_of(text, is_digit)) &&
         objects_.insert(object.id()).second && by_id_.emplace(scheme + text, object.id()).second;
}

void References::add_use(Value reference, const std::string& id, char scheme) {
  uses_.emplace_back(reference.id(), scheme + id);
}

std::optional<References> References::of(const Tree& tree) {
  References found;
  found.tree_ = &tree;
  for (const Convention* convention : tree.conventions) {
    if (convention->find_references != nullptr && !convention->find_references(tree, found)) {
      return std::nullopt;
    }
  }
  for (const auto& [node, id] : std::exchange(found.uses_, {})) {
    const auto target = found.by_id_.find(id);
    if (target == found.by_id_.end()) {
      return std::nullopt;
    }
    found.targets_.emplace(node, target->second);
    found.shared_.insert(target->second);
  }
  if (found.objects_.empty()) {
    return std::nullopt;
  }
  found.find_parents();
  return found;
}

void References::find_parents() {
  parents_.resize(tree_->nodes.size());
  for (const Value parent : Subtree(tree_->root())) {
    std::uint32_t index = 0;
    for (const Value child : parent) {
      parents_[child.id()] = {parent.id(), index++};
    }
  }
}

std::vector<std::string_view> References::numbered_members() const {
  std::vector<std::string_view> names;
  for (const Convention* convention : tree_->conventions) {
    names.insert(names.end(), convention->numbered_members.begin(),
                 convention->numbered_members.end());
  }
  return names;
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

std::vector<PathStep> References::steps_to(Value value) const {
  std::vector<PathStep> steps;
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

void ForwardReferences::add_those_of(const Tree& tree) {
  for (const Convention* convention : tree.conventions) {
    if (convention->find_forward_references != nullptr) {
      for (const Value reference : convention->find_forward_references(tree)) {
        found_.emplace(&tree, reference.id());
      }
    }
  }
}

bool ForwardReferences::any_within(Value value) const {
  const auto next = found_.lower_bound({&value.tree(), value.id()});
  return next != found_.end() && next->first == &value.tree() && next->second < value.node().next;
}

}  // namespace save
