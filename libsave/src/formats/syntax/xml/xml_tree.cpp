#include "formats/syntax/xml/xml_tree.hpp"

#include <unordered_map>
#include <utility>

#include "base/escape.hpp"
#include "base/strings.hpp"
#include "formats/syntax/xml/xml_text.hpp"
#include "tree/json/json_reader.hpp"

namespace save {
namespace {

using OriginType = XmlOrigin::Type;

// The reader has checked every reference.
std::string decoded(std::string_view source, XmlPlace place) {
  return *decode_xml(source, place);
}

bool reads_as_scalar(const std::string& text) {
  if (text == "true" || text == "false" || text == "NaN") {
    return true;
  }
  if (text.empty() || !is_digit(text.back()) ||
      text.find_first_not_of("0123456789+-.eE") != std::string::npos) {
    return false;
  }
  const bool plain_integer =
      text[0] != '0' && text.find_first_not_of("0123456789") == std::string::npos;
  return plain_integer || text == "0" || read_json(text);
}

bool preserves_space(const XmlElement& element, bool inherited) {
  const XmlAttribute* space = element.attribute("xml:space");
  return space == nullptr ? inherited : space->value == "preserve";
}

// White space with a line break is how elements were laid out. Without one it is text, unless it
// only stands between elements. An ancestor's xml:space applies to an element with no children.
bool is_text(const XmlElement& element, std::size_t gap, bool mixed, bool ancestor_preserves) {
  const std::string_view source = element.gap(gap);
  if (source.empty()) {
    return false;
  }
  const std::string text = decoded(source, XmlPlace::Content);
  const bool preserved = preserves_space(element, ancestor_preserves && element.children.empty());
  const bool breaks =
      holds_any_of(source, "\r\n") && source.find("<![CDATA[") == std::string_view::npos;
  return !trimmed(text).empty() ||
         (!text.empty() && (preserved || (!breaks && (mixed || element.children.empty()))));
}

class ViewBuilder {
 public:
  Result<XmlTree> build(const XmlElement& root, XmlUnordered unordered) {
    object(root, unordered);
    // Each level of elements may become a list and an object.
    SAVE_TRY(tree, read_json(std::move(json_), {}, 2 * kMaxNesting + 2));
    tree.is_xml = true;
    return XmlTree{std::move(tree), std::move(origins_)};
  }

 private:
  struct Group {
    std::string_view name;
    std::vector<XmlOrigin> members;
  };

  void scalar(const XmlOrigin& origin, const std::string& text) {
    origins_.push_back(origin);
    json_ += reads_as_scalar(text) ? text : quote(text);
  }

  void name(std::string_view text) {
    json_ += (json_.back() == '{' ? "" : ",") + quote(text) + ':';
  }

  void value(const XmlOrigin& origin) {
    const XmlElement& element = *origin.element;
    if (origin.type == OriginType::Text ||
        (element.attributes.empty() && element.children.empty())) {
      const bool shown = origin.type == OriginType::Text || is_text(element, 0, false, preserving_);
      scalar(origin, shown ? decoded(element.gap(origin.index), XmlPlace::Content) : "");
    } else {
      object(element);
    }
  }

  // Also gives the names in order, if the groups would hide that order.
  std::vector<Group> groups_of(const XmlElement& element, XmlUnordered unordered,
                               std::string& order) const {
    std::vector<Group> groups;
    std::unordered_map<std::string_view, std::size_t> by_name;
    bool matters = false;
    std::size_t last_group = 0;
    const auto add = [&](std::string_view name, const XmlOrigin& origin) {
      const auto [found, fresh] = by_name.emplace(name, groups.size());
      if (fresh) {
        groups.push_back({name, {}});
      }
      groups[found->second].members.push_back(origin);
      if (unordered != nullptr && origin.type == OriginType::Element &&
          unordered(element, *origin.element)) {
        return;
      }
      matters = matters || found->second < last_group;
      last_group = found->second;
      order.append(order.empty() ? "" : " ").append(name);
    };
    bool mixed = false;
    for (std::size_t i = 0; i <= element.children.size() && !element.children.empty() && !mixed;
         ++i) {
      mixed = is_text(element, i, false, preserving_);
    }
    for (std::size_t i = 0; i <= element.children.size(); ++i) {
      if (is_text(element, i, mixed, preserving_)) {
        add("#text", {OriginType::Text, &element, i});
        matters = matters || !element.children.empty();
      }
      if (i < element.children.size()) {
        add(element.children[i].name, {OriginType::Element, &element.children[i]});
      }
    }
    // A bksavegame's object must start with a state that closes itself.
    if (element.name == "SaveGameObject" && by_name.contains("state") &&
        element.children.size() > 1) {
      const XmlElement& first = element.children[0];
      order += first.name == "state" && !first.is_self_closing() ? " (state has an end tag)" : "";
      matters = matters || first.name != "state" || !first.is_self_closing();
    }
    if (!matters) {
      order.clear();
    }
    return groups;
  }

  void object(const XmlElement& element, XmlUnordered unordered = nullptr) {
    origins_.push_back({OriginType::Element, &element});
    json_ += '{';
    for (std::size_t i = 0; i < element.attributes.size(); ++i) {
      name('@' + std::string(element.attributes[i].name));
      scalar({OriginType::Attribute, &element, i},
             decoded(element.attributes[i].value, XmlPlace::DoubleQuoted));
    }
    const bool outer = std::exchange(preserving_, preserves_space(element, preserving_));
    std::string order;
    for (const Group& group : groups_of(element, unordered, order)) {
      name(group.name);
      if (group.members.size() == 1) {
        value(group.members[0]);
        continue;
      }
      origins_.push_back({OriginType::Group, &element});
      for (const XmlOrigin& member : group.members) {
        json_ += &member == group.members.data() ? '[' : ',';
        value(member);
      }
      json_ += ']';
    }
    preserving_ = outer;
    if (!order.empty()) {
      name("#order");
      scalar({OriginType::Order, &element}, order);
    }
    json_ += '}';
  }

  bool preserving_ = false;
  std::string json_;
  std::vector<XmlOrigin> origins_;
};

}  // namespace

Result<XmlTree> tree_of(const XmlElement& root, XmlUnordered unordered) {
  return ViewBuilder().build(root, unordered);
}

}  // namespace save
