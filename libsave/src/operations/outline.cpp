#include "save/outline.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/escape.hpp"
#include "project/project_data.hpp"
#include "tree/compare/fingerprint.hpp"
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

  /// `payloads` are skipped, and get their paths.
  Result<void> run(OutlineNode top, std::unordered_map<NodeId, std::string>* payloads = nullptr) {
    node_ = std::move(top);
    payloads_ = payloads;
    return walk(view_.root(), 0);
  }

 private:
  Result<void> walk(Value value, std::size_t index) {
    if (payloads_ != nullptr && &value.tree() == &view_.tree() && payloads_->contains(value.id())) {
      (*payloads_)[value.id()] = place_.path();
      return {};
    }
    SAVE_TRY(inside, nested_.open(value));
    const std::vector<PathStep>& steps = place_.steps();
    node_.path = place_.path();
    node_.name = path_of(std::span(steps).last(steps.empty() ? 0 : 1));
    node_.pattern = place_.general_path();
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
        inside.is(Kind::Array) ? key_of(inside) : std::vector<std::string>();
    for (std::size_t i = 0; i < children.size(); ++i) {
      children[i].object = children[i].value;
      children[i].key = key;
      place_.push(children[i], children[i]);
      SAVE_CHECK(walk(children[i].value, i));
      place_.pop();
    }
    return {};
  }

  // With one save to go by, only a member that is named like an id is taken for a key.
  std::vector<std::string> key_of(Value list) {
    const std::vector<Value> items = list.children();
    const auto declared =
        std::ranges::find_if(rules_.keys, [&](const auto& key) { return place_.is_at(key.list); });
    if (declared != rules_.keys.end()) {
      return pair_by_key(items, {}, declared->members) ? declared->members
                                                       : std::vector<std::string>();
    }
    const References* references = fingerprints_.references_in(list.tree());
    const std::optional<KeyedPairing> inferred = infer_key(
        items, {},
        references == nullptr ? std::vector<std::string_view>() : references->numbered_members());
    return inferred ? inferred->members : std::vector<std::string>();
  }

  std::size_t stored_size(Value value) const {
    if (!value.is_repetition()) {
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
  Fingerprints fingerprints_{nested_, {.follows_references = true}};
  DiffPosition place_;
  OutlineNode node_;
};

}  // namespace

Result<void> outline(const Document& document, const Project& project, const Visitor& visit) {
  const Model& model = document.model();
  std::unordered_map<NodeId, std::string> payloads;
  for (const SectionPlace& place : model.places) {
    payloads[place.payload.id()];
  }
  const DiffRules of_root = root_rules(project.data(), model);
  if (const Result<void> done = Outliner(*model.root, of_root, visit).run({}, &payloads); !done) {
    return model.locate({}, done.error());
  }
  const DiffRules builtin{model.builtin_rules().payload_keys};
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
