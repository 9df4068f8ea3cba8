#include "formats/games/bksavegame/bksavegame.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace save {
namespace {

// What makes the loader of a SaveGameObject throw or misread, or nothing.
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

class BkModel final : public Model {
 public:
  explicit BkModel(std::shared_ptr<const XmlView> xml) : xml_(std::move(xml)) {
    root = xml_;
    version_on_root = true;
    if (const Value stamp = root->root().member("@version")) {
      version = Version::parse(stamp.text());
    }
    for (const Value group : root->root()) {
      for (const Value object : group.items()) {
        if (const Value key = object.member("@name")) {
          const std::string owner(group.name());
          sections.push_back({owner + '/' + key.text(), owner, {}});
          places.push_back({group.is(Kind::Array) ? group : root->root(), object, object});
        }
      }
    }
    put_in_file_order();
  }

  std::string builtin_root() const override { return R"({"versionPath": "@version"})"; }

  Result<SectionForm> form_of(const std::string& id) const override {
    const std::size_t slash = id.find('/');
    if (slash == std::string::npos) {
      return fail(ErrorCode::Refused, "{} is not like SaveGameObject/NAME", id);
    }
    return SectionForm{{PathSegment::member(id.substr(0, slash))},
                       {{"@name", id.substr(slash + 1)}}};
  }

  std::string_view stored_payload(std::size_t index) const override { return element(index).whole; }

  Result<ViewPtr> payload(std::size_t index) const override {
    SAVE_TRY(view, XmlView::read(payload_text(index)));
    return ViewPtr(view);
  }

  Result<Bytes> rewrite(std::span<const SectionChange> changes) const override {
    std::vector<Splice> splices;
    for (const SectionChange& change : changes) {
      const std::size_t begin = offset_of(element(change.index));
      splices.push_back(
          {begin, begin + element(change.index).whole.size(), std::string(change.stored.view())});
    }
    return Bytes(apply_splices(bytes.view(), splices));
  }

  std::vector<Finding> check() const override {
    std::vector<Finding> found;
    Positions positions(bytes.view());
    const auto add = [&](const XmlElement& at, const char* code, Severity severity,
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
      const XmlElement& object = element(i);
      const std::string& id = sections[i].id;
      const bool standard = object.name == "SaveGameObject";
      if (id.find('"') != std::string::npos) {
        add(object, "load-failure", Severity::Error, id,
            "its name holds a double quote" + abandons);
      } else if (const std::string fault = standard ? fault_in_object(object) : "";
                 !fault.empty()) {
        add(object, "load-failure", Severity::Error, id, fault + abandons);
      } else if (standard && !object.children[0].is_self_closing()) {
        add(object.children[0], "dropped-data",
            object.children.size() > 1 ? Severity::Error : Severity::Warning, id,
            "<state> has an end tag, so the game misses any <transform> after it; it must close "
            "itself");
      }
    }
    for (const XmlElement& child : xml_->element().children) {
      if (child.name == "SaveGameObject" && child.attribute("name") == nullptr) {
        add(child, "dropped-data", Severity::Warning, "",
            "a <SaveGameObject> has no name, so no object will find it");
      }
    }
    return found;
  }

 private:
  const XmlElement& element(std::size_t index) const {
    return *xml_->element_of(places[index].record);
  }
  std::size_t offset_of(const XmlElement& at) const {
    return static_cast<std::size_t>(at.whole.data() - root->stored().view().data());
  }

  // The view groups the objects by element.
  void put_in_file_order() {
    std::vector<std::pair<Section, SectionPlace>> both;
    both.reserve(sections.size());
    for (std::size_t i = 0; i < sections.size(); ++i) {
      both.emplace_back(std::move(sections[i]), places[i]);
    }
    std::ranges::sort(both, {}, [&](const auto& each) {
      return offset_of(*xml_->element_of(each.second.record));
    });
    for (std::size_t i = 0; i < both.size(); ++i) {
      std::tie(sections[i], places[i]) = std::move(both[i]);
    }
  }

  std::shared_ptr<const XmlView> xml_;
};

}  // namespace

bool is_bksavegame_object(const XmlElement& root, const XmlElement& child) {
  return root.name == "bksavegame" && child.attribute("name") != nullptr;
}

Result<std::unique_ptr<Model>> read_bksavegame(const std::shared_ptr<const XmlView>& root) {
  if (root->element().name != "bksavegame") {
    return fail(ErrorCode::Damaged, "its root element is <{}>, and not <bksavegame>",
                root->element().name);
  }
  return std::unique_ptr<Model>(std::make_unique<BkModel>(root));
}

}  // namespace save
