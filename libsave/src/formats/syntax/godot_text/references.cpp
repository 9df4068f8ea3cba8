#include "formats/syntax/godot_text/references.hpp"

#include <fmt/core.h>

#include <map>
#include <set>
#include <utility>

#include "formats/syntax/godot_text/tokens.hpp"
#include "tree/compare/references.hpp"
#include "tree/value/selector.hpp"
#include "tree/value/walk.hpp"

namespace save::godot_text {
namespace {

// The first letter of a reference's name, S or E, and then the id.
using ResourceId = std::pair<char, std::string>;
constexpr std::array<std::pair<char, std::string_view>, 2> kLists{
    {{'E', "ext_resource"}, {'S', "sub_resource"}}};

// Returns the member that holds the id, if `value` is a reference. A dictionary is never mistaken
// for one, because its keys have a name_type.
Value id_in(Value value) {
  const Value id = value.is(Kind::Object) && !value.empty() ? *value.begin() : Value();
  return id && value.node().next == value.id() + 2 && id.node().name_type == kNone &&
                 is_reference(id.name()) && value.stored().starts_with(id.name())
             ? id
             : Value();
}

// The references in a type's label or a dictionary's key, which have no nodes.
std::vector<ResourceId> ids_in_text(std::string_view text) {
  constexpr std::string_view kCall = "Resource(";
  constexpr std::size_t kPrefix = 3;
  std::vector<ResourceId> ids;
  Scanner in(text);
  for (std::size_t at = text.find(kCall, kPrefix); at != std::string_view::npos;
       at = text.find(kCall, at + 1)) {
    if (is_reference(text.substr(at - kPrefix, kPrefix + kCall.size() - 1))) {
      in.at = at + kCall.size();
      in.take('"');
      ids.emplace_back(text[at - kPrefix], in.word());
    }
  }
  return ids;
}

bool find_resource_ids(const Tree& tree, References& found) {
  found.set_table(tree.root().member("sub_resource"));
  for (const auto& [scheme, list] : kLists) {
    for (const Value section : tree.root().member(list)) {
      const Value id = section.member("@id");
      if (!id || !found.add_id(section, id, scheme)) {
        return false;
      }
    }
  }
  for (const Value value : Subtree(tree.root())) {
    // Member names are compared as text, so ids cannot be renumbered if a key contains one.
    if (value.node().name_type == kOtherKey && !ids_in_text(value.name()).empty()) {
      return false;
    }
    if (const Value id = id_in(value)) {
      found.add_use(value, id.text(), id.name()[0]);
    }
  }
  return true;
}

constexpr std::array<std::string_view, 1> kIdMember{"@id"};

}  // namespace

constinit const Convention kResourceIds{
    .serializer = "Godot", .numbered_members = kIdMember, .find_references = find_resource_ids};

std::vector<Finding> check_references(const settings::Outline& outline) {
  constexpr std::size_t kMostFindings = 100;
  std::vector<Finding> findings;
  std::set<ResourceId> defined;
  const auto report = [&](Value at, const ResourceId& id, std::string_view problem) {
    if (findings.size() < kMostFindings) {
      findings.push_back(
          {"broken-reference",
           Severity::Error,
           {},
           format_path(path_to(at)),
           fmt::format("the {} id \"{}\" {}", kLists.at(id.first == 'E' ? 0 : 1).second, id.second,
                       problem)});
    }
  };
  const auto check_uses = [&](Value top) {
    for (const Value value : Subtree(top)) {
      std::vector<ResourceId> uses =
          ids_in_text(std::string(outline[value].label)
                          .append(value.node().name_type == kOtherKey ? value.name() : ""));
      if (const Value id = id_in(value)) {
        uses.emplace_back(id.name()[0], id.text());
      }
      for (const ResourceId& use : uses) {
        if (!defined.contains(use)) {
          report(value, use, "is used, but no section before that use has it");
        }
      }
    }
  };
  for (const Value member : outline.tree.root()) {
    if (outline[member].form != settings::Form::Sections) {
      check_uses(member);
      continue;
    }
    for (const Value section : member) {
      const Value id = section.member("@id");
      const ResourceId own{member.name() == "ext_resource" ? 'E' : 'S', id ? id.text() : ""};
      if (!id || !defined.insert(own).second) {
        report(section, own, id ? "is already used by an earlier section" : "is empty");
      }
      check_uses(section);
    }
  }
  return findings;
}

std::function<std::string(std::string_view)> label_reader(const settings::Outline& outline) {
  std::map<ResourceId, std::string> paths;
  const Value list = outline.tree.root().member("ext_resource");
  for (const Value section : list ? list.children() : std::vector<Value>()) {
    if (section.member("@id") && section.member("@path")) {
      paths[{'E', section.member("@id").text()}] = section.member("@path").text();
    }
  }
  return [paths = std::move(paths)](std::string_view label) {
    std::string text(label);
    for (const ResourceId& id : ids_in_text(label)) {
      const std::string use = fmt::format("ExtResource(\"{}\")", id.second);
      if (const std::size_t at = text.find(use); at != std::string::npos && paths.contains(id)) {
        text.replace(at, use.size(), paths.at(id));
      }
    }
    return label.starts_with("Object(") ? text + ')' : text;
  };
}

}  // namespace save::godot_text
