#include "formats/games/bksavegame/bksavegame.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/syntax/xml/xml_reader.hpp"
#include "formats/syntax/xml/xml_view.hpp"

namespace save {
namespace {

// Describes what would make the loader of a SaveGameObject throw or misread. Empty if nothing
// would.
std::string fault_in_object(const XmlElement& object) {
  const std::vector<XmlElement>& children = object.children;
  if (std::ranges::count(children, "state", &XmlElement::name) == 0) {
    return "it has no <state>, as when saving failed part way";
  }
  const XmlElement& state = children.front();
  if (state.name != "state") {
    return fmt::format("<{}> comes before <state>", state.name);
  }
  const XmlAttribute* active = state.attribute("active");
  const std::string value = active == nullptr ? "" : lowercase(trimmed(active->value));
  if (value != "true" && value != "false") {
    return active == nullptr
               ? "<state> has no \"active\""
               : fmt::format("\"active\" is \"{}\", and must be true or false", active->value);
  }
  if (children.size() > 1 && children[1].name != "transform") {
    return fmt::format("<{}> follows <state>, where only <transform> may", children[1].name);
  }
  return {};
}

// The game finds the root's children by name, so their order does not matter.
bool is_saved_object(std::string_view root, Value child) {
  return root == "bksavegame" && child.member("@name");
}

// The loader needs an object to start with a self-closing <state>. If it does not, "#order" is
// shown, so that the diff reports the difference.
std::optional<std::string_view> remark_on_state(std::string_view name,
                                                std::span<const Value> children) {
  const auto is_state = [](Value child) { return child.name() == "state"; };
  if (name != "SaveGameObject" || children.size() < 2 || std::ranges::none_of(children, is_state)) {
    return std::nullopt;
  }
  if (!is_state(children[0])) {
    return "";
  }
  return XmlTags(children[0]).is_self_closing() ? std::nullopt
                                                : std::optional(" (state has an end tag)");
}

constexpr XmlOrderRules kLoaderOrder{is_saved_object, remark_on_state};

class BkModel final : public Model {
 public:
  explicit BkModel(ViewPtr xml) {
    root = std::move(xml);
    version_on_root = true;
    if (const Value stamp = root->root().member("@version")) {
      version = Version::parse(stamp.text());
    }
    std::vector<std::pair<Section, SectionPlace>> found;
    for (const Value group : root->root()) {
      for (const Value object : group.items()) {
        if (const Value key = object.member("@name")) {
          const std::string owner(group.name());
          found.emplace_back(
              Section{owner + '/' + key.text(), owner, {}},
              SectionPlace{group.is(Kind::Array) ? group : root->root(), object, object});
        }
      }
    }
    // The view groups the objects by element, and sections are in the order of the file.
    std::ranges::sort(found, {}, [](const auto& each) { return each.second.record.node().begin; });
    for (auto& [section, place] : found) {
      sections.push_back(std::move(section));
      places.push_back(place);
    }
  }

  BuiltinRules builtin_rules() const override { return {Path{PathSegment::member("@version")}}; }

  Result<SectionForm> form_of(const std::string& id) const override {
    const std::size_t slash = id.find('/');
    if (slash == std::string::npos) {
      return fail(ErrorCode::Refused, "{} is not like SaveGameObject/NAME", id);
    }
    return SectionForm{{PathSegment::member(id.substr(0, slash))},
                       {{"@name", id.substr(slash + 1)}}};
  }

  std::string_view stored_payload(std::size_t index) const override {
    return places[index].record.span();
  }

  Result<ViewPtr> payload(std::size_t index) const override {
    return XmlView::read(payload_text(index), &kLoaderOrder);
  }

  Result<Bytes> rewrite(std::span<const SectionChange> changes) const override {
    std::vector<Splice> splices;
    for (const SectionChange& change : changes) {
      const Node& object = places[change.index].record.node();
      splices.push_back({object.begin, object.end, std::string(change.stored.view())});
    }
    return Bytes(apply_splices(bytes.view(), splices));
  }

  std::vector<Finding> check() const override {
    std::vector<Finding> found;
    Positions positions(bytes.view());
    const auto add = [&](std::string_view at, const char* code, Severity severity,
                         const std::string& id, const std::string& message) {
      found.push_back({.code = code,
                       .severity = severity,
                       .section = id,
                       .message = message,
                       .position = positions.at(offset_of(at))});
    };
    const std::string abandons =
        "; the game's load throws here, and abandons the objects not yet loaded";
    for (std::size_t i = 0; i < sections.size(); ++i) {
      const XmlElement object = *read_xml(stored_payload(i));
      const std::string& id = sections[i].id;
      const bool standard = object.name == "SaveGameObject";
      if (id.find('"') != std::string::npos) {
        add(object.whole, "load-failure", Severity::Error, id,
            "its name holds a double quote" + abandons);
      } else if (const std::string fault = standard ? fault_in_object(object) : "";
                 !fault.empty()) {
        add(object.whole, "load-failure", Severity::Error, id, fault + abandons);
      } else if (standard && !object.children[0].is_self_closing()) {
        add(object.children[0].whole, "dropped-data",
            object.children.size() > 1 ? Severity::Error : Severity::Warning, id,
            "<state> has an end tag, so the game misses any <transform> after it; it must close "
            "itself");
      }
    }
    const Value objects = root->root().member("SaveGameObject");
    for (const Value object : objects ? objects.items() : std::vector<Value>()) {
      if (!object.member("@name")) {
        add(XmlTags(object).whole, "dropped-data", Severity::Warning, "",
            "a <SaveGameObject> has no name, so no object will find it");
      }
    }
    return found;
  }

 private:
  std::size_t offset_of(std::string_view span) const {
    return static_cast<std::size_t>(span.data() - root->stored().view().data());
  }
};

}  // namespace

Result<std::unique_ptr<Model>> read_bksavegame(const Bytes& bytes) {
  SAVE_TRY(view, XmlView::read(bytes, &kLoaderOrder));
  const std::string_view name = XmlTags(view->root()).name;
  if (name != "bksavegame") {
    return fail(ErrorCode::Damaged, "its root element is <{}>, and not <bksavegame>", name);
  }
  std::unique_ptr<Model> model = std::make_unique<BkModel>(view);
  model->root_name = name;
  return model;
}

}  // namespace save
