#include "operations/outliner.hpp"

#include <algorithm>
#include <ranges>

#include "tree/compare/keys.hpp"

namespace save {

DiffRules outline_rules(const ProjectData& project, const Model& model,
                        std::optional<std::size_t> section) {
  if (!section) {
    return root_rules(project, model);
  }
  const std::string& owner = model.sections[*section].owner;
  if (model.sections_are_files) {
    const Result<Document> file = model.file(*section);
    return file ? file_rules(project, owner, file->model()) : DiffRules{};
  }
  const Package* package = project.package_of(owner);
  DiffRules rules = package == nullptr ? DiffRules{} : package->rules;
  rules.append({model.builtin_rules().payload_keys});
  return rules;
}

void Outliner::start_at(const std::vector<Value>& values) {
  starts_.emplace();
  for (const Value value : values) {
    (*starts_)[&value.tree()].insert(value.id());
  }
  on_the_way_ = *starts_;
  for (const NestedJson::Entry& entry : nested_.opened() | std::views::reverse) {
    if (on_the_way_.contains(&entry.view->tree())) {
      on_the_way_[&entry.host.tree()].insert(entry.host.id());
    }
  }
}

Result<void> Outliner::run(OutlineNode top, std::unordered_map<NodeId, std::string>* payloads) {
  node_ = std::move(top);
  payloads_ = payloads;
  return walk(view_.root(), 0, starts_ ? std::nullopt : std::optional<std::size_t>(0));
}

bool Outliner::leads_to_start(Value value) const {
  const auto ids = on_the_way_.find(&value.tree());
  if (ids == on_the_way_.end()) {
    return false;
  }
  const auto first = ids->second.lower_bound(value.id());
  return first != ids->second.end() && *first < value.node().next;
}

bool Outliner::visit(Value value, Value inside, std::size_t index, std::size_t depth) {
  const std::vector<PathStep>& steps = place_.steps();
  node_.path = place_.path();
  node_.name = path_of(std::span(steps).last(steps.empty() ? 0 : 1));
  node_.pattern = place_.general_path();
  node_.depth = depth;
  node_.index = index;
  node_.shape = inside.is(Kind::Array)    ? OutlineNode::Shape::List
                : inside.is(Kind::Object) ? OutlineNode::Shape::Object
                                          : OutlineNode::Shape::Single;
  node_.children = inside.size();
  node_.bytes = stored_size(value);
  node_.json = value.json();
  return visit_(node_, value);
}

// `depth` is empty for a value that is only walked through on the way to a start value.
Result<void> Outliner::walk(Value value, std::size_t index, std::optional<std::size_t> depth) {
  if (payloads_ != nullptr && &value.tree() == &view_.tree() && payloads_->contains(value.id())) {
    (*payloads_)[value.id()] = place_.path();
    return {};
  }
  const bool is_on_the_way = leads_to_start(value);
  if (!depth && !is_on_the_way) {
    return {};
  }
  SAVE_TRY(inside, nested_.open(value));
  for (const Value each : {value, inside}) {
    if (!depth && (*starts_)[&each.tree()].contains(each.id())) {
      depth = 0;
    }
  }
  const bool enters = depth && visit(value, inside, index, *depth);
  if (!inside.is_container() || !(enters || (is_on_the_way && depth.value_or(0) == 0))) {
    return {};
  }
  std::vector<PathStep> children = steps_into(inside, inside.is(Kind::Array));
  const std::vector<std::string> key =
      inside.is(Kind::Array) ? key_of(inside) : std::vector<std::string>();
  for (std::size_t i = 0; i < children.size(); ++i) {
    children[i].object = key.empty() ? children[i].value : nested_.open_or_keep(children[i].value);
    children[i].nested = &nested_;
    children[i].key = key;
    place_.push(children[i], children[i]);
    SAVE_CHECK(walk(children[i].value, i, enters ? std::optional(*depth + 1) : std::nullopt));
    place_.pop();
  }
  return {};
}

// Returns the members that identify the list's items. With only one save as evidence, a key is
// inferred only from a member that is named like an id.
std::vector<std::string> Outliner::key_of(Value list) {
  std::vector<Value> items = list.children();
  const auto declared =
      std::ranges::find_if(rules_.keys, [&](const auto& key) { return place_.is_at(key.list); });
  if (declared != rules_.keys.end()) {
    for (Value& item : items) {
      item = nested_.open_or_keep(item);
    }
    return pair_by_key(items, {}, declared->members, &nested_) ? declared->members
                                                               : std::vector<std::string>();
  }
  const References* references = fingerprints_.references_in(list.tree());
  const std::optional<KeyedPairing> inferred = infer_key(
      items, {},
      references == nullptr ? std::vector<std::string_view>() : references->numbered_members());
  return inferred ? inferred->members : std::vector<std::string>();
}

std::size_t Outliner::stored_size(Value value) const {
  if (!value.is_repetition()) {
    return view_.stored_form(value).value_or(value.json()).size();
  }
  std::size_t bytes = 0;
  for (const Value item : value) {
    bytes += stored_size(item);
  }
  return bytes;
}

}  // namespace save
