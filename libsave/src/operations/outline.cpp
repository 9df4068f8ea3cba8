#include "save/outline.hpp"

#include <algorithm>
#include <unordered_map>

#include <array>
#include "base/escape.hpp"
#include "project/project_data.hpp"
#include "tree/compare/keys.hpp"
#include "tree/compare/position.hpp"
#include "tree/json/nested_json.hpp"

namespace save {
namespace {

using Visitor = std::function<bool(const OutlineNode&)>;

class Outliner {
 public:
  Outliner(const View& view, const DiffRules& rules, const Visitor& visit)
      : view_(view), rules_(rules), visit_(visit) {}

  /// `payloads` are passed over, and get their paths.
  Result<void> run(OutlineNode top, std::unordered_map<NodeId, std::string>* payloads = nullptr) {
    node_ = std::move(top);
    payloads_ = payloads;
    return walk(view_.root(), 0);
  }

 private:
  Result<void> walk(Value value, std::size_t index) {
    if (payloads_ != nullptr && &value.tree() == &view_.tree() && payloads_->contains(value.id())) {
      (*payloads_)[value.id()] = trail_.path();
      return {};
    }
    SAVE_TRY(inside, nested_.open(value));
    const std::vector<PathStep>& steps = trail_.steps();
    node_.path = trail_.path();
    node_.name = path_of(std::span(steps).last(steps.empty() ? 0 : 1));
    node_.pattern = trail_.general_path();
    node_.depth = steps.size();
    node_.index = index;
    node_.shape = inside.is(Kind::Array)    ? OutlineNode::Shape::List
                  : inside.is(Kind::Object) ? OutlineNode::Shape::Object
                                            : OutlineNode::Shape::Single;
    node_.children = inside.size();
    node_.bytes = stored_size(value);
    node_.json = value.json();
    if (!visit_(node_) || !inside.is_container()) {
      return {};
    }
    std::vector<PathStep> children = steps_into(inside, inside.is(Kind::Array));
    const std::vector<std::string> key =
        inside.is(Kind::Array) ? key_of(inside.children()) : std::vector<std::string>();
    for (std::size_t i = 0; i < children.size(); ++i) {
      children[i].object = children[i].value;
      children[i].key = key;
      trail_.push(children[i], children[i]);
      SAVE_CHECK(walk(children[i].value, i));
      trail_.pop();
    }
    return {};
  }

  // With one save to go by, only a member that is named like an id is taken for a key.
  std::vector<std::string> key_of(const std::vector<Value>& items) const {
    const auto declared =
        std::ranges::find_if(rules_.keys, [&](const auto& key) { return trail_.is_at(key.list); });
    if (declared != rules_.keys.end()) {
      return pair_by_key(items, {}, declared->members) ? declared->members
                                                       : std::vector<std::string>();
    }
    constexpr std::array<std::string_view, 1> kRenumbered{"$id"};
    const std::optional<KeyedPairing> inferred = infer_key(items, {}, kRenumbered);
    return inferred ? inferred->members : std::vector<std::string>();
  }

  std::size_t stored_size(Value value) const {
    if (!value.tree().is_xml || !value.is(Kind::Array)) {
      return view_.stored_form(value).value_or(value.json()).size();
    }
    std::size_t bytes = 0;
    for (const Value item : value) {
      bytes += stored_size(item);
    }
    return bytes;
  }

  const View& view_;
  const DiffRules& rules_;
  const Visitor& visit_;
  std::unordered_map<NodeId, std::string>* payloads_ = nullptr;
  NestedJson nested_;
  DiffPosition trail_;
  OutlineNode node_;
};

}  // namespace

Result<void> outline(const Document& document, const Project& project, const Visitor& visit) {
  const Model& model = document.model();
  std::unordered_map<NodeId, std::string> payloads;
  for (const SectionPlace& place : model.places) {
    payloads[place.payload.id()];
  }
  SAVE_TRY(of_root, root_rules(project.data(), model));
  if (const Result<void> done = Outliner(*model.root, of_root, visit).run({}, &payloads); !done) {
    return model.locate({}, done.error());
  }
  SAVE_TRY(builtin, builtin_payload_rules(model));
  for (std::size_t i = 0; i < model.sections.size(); ++i) {
    OutlineNode top{&model.sections[i], model.places.empty()
                                            ? std::string_view()
                                            : payloads[model.places[i].payload.id()]};
    const Result<ViewPtr> payload = model.payload(i);
    if (!payload && payload.error().code != ErrorCode::Limit) {
      const std::string text = quote(model.payload_text(i).view());
      top.json = text;
      top.bytes = model.payload_size(i);
      visit(top);
      continue;
    }
    const Package* package = project.data().package_of(model.sections[i].owner);
    DiffRules rules = package == nullptr ? DiffRules{} : package->rules;
    rules.append(builtin);
    if (const Result<void> done =
            payload ? Outliner(**payload, rules, visit).run(top) : payload.error();
        !done) {
      return model.locate(i, done.error());
    }
  }
  return {};
}

}  // namespace save
