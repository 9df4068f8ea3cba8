#include "tree/compare/references.hpp"

#include <algorithm>
#include <span>

#include "base/strings.hpp"

namespace save {
namespace {

bool may_have_ids(const Tree& tree, std::string_view quoted_name_end) {
  return !tree.is_xml && !tree.is_prefs &&
         tree.text.view().find(quoted_name_end) != std::string_view::npos;
}

// The id that a `$ref` object or an Odin `$iref` names.
std::optional<std::string> id_named_by(Value value) {
  if (constexpr std::string_view kOdin = "\"$iref:"; value.json().starts_with(kOdin)) {
    return std::string(value.body().substr(kOdin.size() - 1));
  }
  const Value id = value.member("$ref");
  return id ? std::optional(id.text()) : std::nullopt;
}

// References show what the ids are for, so any small numbers will do. Steps and edits leave gaps.
bool are_small_numbers(std::span<const Value> ids) {
  constexpr std::size_t kMostGaps = 1000;
  return std::ranges::all_of(ids, [&](Value id) {
    const auto number = parse_integer<std::size_t>(id.text());
    return number && *number <= ids.size() + kMostGaps && std::to_string(*number) == id.text();
  });
}

// With no reference, the ids must be exactly what a serializer writes: first in their objects, and
// counted in the order of the text, from "1" as Newtonsoft.Json does or from 0 as Odin does.
bool are_counted_in_order(const Tree& tree, std::span<const Value> ids) {
  const std::size_t first = ids.front().is(Kind::String) ? 1 : 0;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const Value before(&tree, ids[i].id() - 1);
    if (ids[i].text() != std::to_string(first + i) || !before.is(Kind::Object) || before.empty()) {
      return false;
    }
  }
  return true;
}

// For ids that are counted in order. A serializer that numbers every object also numbers the top
// one. Without that they may be the game's own ids, which other values name by the bare number.
bool may_be_named_by_values(const Tree& tree, std::span<const Value> ids) {
  if (tree.root().is(Kind::Array) || ids.front().id() == 1) {
    return false;
  }
  const std::size_t first = ids.front().is(Kind::String) ? 1 : 0;
  for (NodeId node = 0; node < tree.nodes.size(); ++node) {
    const Value value(&tree, node);
    const auto number =
        value.is_container() ? std::nullopt : parse_integer<std::size_t>(value.text());
    if (number && *number >= first && *number - first < ids.size() &&
        !std::ranges::binary_search(ids, node, {}, &Value::id)) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool References::add_id(Value object, Value id, char scheme) {
  const std::string text = id.text();
  ids_.insert(id.id());
  return !text.empty() && std::ranges::all_of(text, is_digit) &&
         objects_.insert(object.id()).second && by_id_.emplace(scheme + text, object.id()).second;
}

std::optional<References> References::of(const Tree& tree) {
  if (!may_have_ids(tree, "$id\"") && !may_have_ids(tree, "RefIds\"")) {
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
  std::vector<Value> dollar_ids;
  bool has_dollar_uses = false;
  for (NodeId node = 0; node < tree.nodes.size(); ++node) {
    const Value object(&tree, node);
    if (const auto id = id_named_by(object)) {
      uses.emplace_back(node, '$' + *id);
      has_dollar_uses = true;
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
      if (name == "$id") {
        dollar_ids.push_back(member);
      } else if (name == "rid" && alone && found.table_ && !found.is_id(member) &&
                 !member.json().starts_with('-')) {
        uses.emplace_back(node, 'r' + member.text());
      }
    }
  }
  if (!dollar_ids.empty() &&
      !(has_dollar_uses ? are_small_numbers(dollar_ids) : are_counted_in_order(tree, dollar_ids))) {
    return std::nullopt;
  }
  found.is_doubtful_ =
      !dollar_ids.empty() && !has_dollar_uses && may_be_named_by_values(tree, dollar_ids);
  for (const auto& [node, id] : uses) {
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
  if (!may_have_ids(tree, "$id\"")) {
    return;
  }
  std::unordered_set<std::string> defined;
  std::vector<std::pair<NodeId, std::string>> unresolved;
  for (NodeId node = 0; node < tree.nodes.size(); ++node) {
    const Value value(&tree, node);
    if (const Value id = value.member("$id")) {
      defined.insert(id.text());
    }
    if (auto id = id_named_by(value); id && !defined.contains(*id)) {
      unresolved.emplace_back(node, std::move(*id));
    }
  }
  for (const auto& [node, id] : unresolved) {
    if (defined.contains(id)) {
      found_.emplace(&tree, node);
    }
  }
}

bool ForwardReferences::any_within(Value value) const {
  const auto next = found_.lower_bound({&value.tree(), value.id()});
  return next != found_.end() && next->first == &value.tree() && next->second < value.node().next;
}

}  // namespace save
