#include "formats/conventions/load_faults.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "base/strings.hpp"
#include "formats/conventions/dollar_ids.hpp"
#include "os/memory.hpp"
#include "tree/value/walk.hpp"

namespace save {
namespace {

using os::has_text;

// Newtonsoft.Json and Odin read in one pass, so an id must come before its references. A reference
// object cannot have other members.
void check_references(const Tree& tree, std::vector<LoadFault>& faults) {
  std::unordered_set<std::string> defined;
  for (const Value value : Subtree(tree.root(), Subtree::Numbers::Skip)) {
    if (const Value id = value.member("$id")) {
      defined.insert(id.text());
    }
    const std::string id = id_named_by(value).value_or("");
    // Any other $ref, such as a JSON Schema's, is the game's own data.
    if (id.empty() || !std::ranges::all_of(id, is_digit)) {
      continue;
    }
    if (!defined.contains(id)) {
      faults.push_back({"broken-reference", value,
                        fmt::format("a reference to the $id {} has no such object before it", id),
                        id});
    } else if (value.size() > 1) {
      faults.push_back(
          {"broken-reference", value,
           fmt::format("the reference to the $id {} has other members beside its $ref", id),
           "beside " + id});
    }
  }
}

// The ids in the members called `name` must be unique. A member called `use` must refer to one of
// them. It may come first, because RPG Maker MV resolves references after reading.
void check_ids(const Tree& tree, std::string_view name, std::optional<std::string_view> use,
               std::vector<LoadFault>& faults) {
  std::unordered_set<std::string> ids;
  std::vector<Value> references;
  for (const Value value : Subtree(tree.root(), Subtree::Numbers::Skip)) {
    if (const Value id = value.member(name); id && !ids.insert(id.text()).second) {
      faults.push_back({"broken-reference", value,
                        fmt::format("two objects have the {} {}", name, id.text()),
                        "twice " + id.text()});
    }
    if (use && value.member(*use)) {
      references.push_back(value);
    }
  }
  for (const Value reference : references) {
    if (const std::string id = reference.member(use.value_or("")).text(); !ids.contains(id)) {
      faults.push_back({"broken-reference", reference,
                        fmt::format("a reference to the {} {} has no such object", name, id), id});
    }
  }
}

// Odin names a type once, as "3|Game.Item, Assembly-CSharp", and from then on by its number.
void check_odin_types(const Tree& tree, std::vector<LoadFault>& faults) {
  std::unordered_set<std::string> defined;
  std::vector<LoadFault> found;
  for (const Value value : Subtree(tree.root(), Subtree::Numbers::Skip)) {
    const Value type = value.member("$type");
    if (type.is(Kind::String) && holds_any_of(type.body(), "|")) {
      defined.emplace(type.body().substr(0, type.body().find('|')));
    } else if (type.is(Kind::Number) && !defined.contains(type.text())) {
      found.push_back({"broken-reference", value,
                       fmt::format("the $type {0} is not named before it. The first object of that "
                                   "type needs \"{0}|TYPE, ASSEMBLY\"",
                                   type.json()),
                       "type " + type.text()});
    }
  }
  // Another serializer may number its types without naming them.
  if (!defined.empty() || has_text(tree.text.view(), "\"$rcontent\"")) {
    faults.insert(faults.end(), found.begin(), found.end());
  }
}

// Odin reads only as many items as the length says.
void check_odin_length(Value object, std::vector<LoadFault>& faults) {
  for (const auto& [length, content] :
       {std::pair{"$rlength", "$rcontent"}, {"$plength", "$pcontent"}}) {
    const Value count = object.member(length);
    const Value items = count ? object.member(content) : Value();
    if (items.is(Kind::Array) && count.json() != std::to_string(items.size())) {
      faults.push_back({"length-mismatch", object,
                        fmt::format("{} is {}, but {} has {}", length, count.json(), content,
                                    counted(items.size(), "item")),
                        length, count, items.size()});
    }
  }
}

// Checks a dictionary that is stored as two parallel lists, such as m_Keys and m_Values.
void check_paired_lists(Value object, std::vector<LoadFault>& faults) {
  for (const Value keys : object) {
    const std::string_view name = keys.name();
    if (!keys.is(Kind::Array) || (!name.ends_with("keys") && !name.ends_with("Keys"))) {
      continue;
    }
    const std::string other = std::string(name.substr(0, name.size() - 4)) +
                              (name.ends_with("keys") ? "values" : "Values");
    if (const Value values = object.member(other);
        values.is(Kind::Array) && values.size() != keys.size()) {
      faults.push_back({"length-mismatch", object,
                        fmt::format("{} has {}, but {} has {}", name, counted(keys.size(), "item"),
                                    other, values.size()),
                        other});
    }
  }
}

}  // namespace

bool may_have_load_faults(std::string_view text) {
  const auto has = [&](char c) { return text.find(c) != std::string_view::npos; };
  return has('$') || (has('@') && has_text(text, "\"@c\"")) ||
         (has_text(text, "alues") && (has_text(text, "alues\"") || has_text(text, "alues\\")));
}

std::vector<LoadFault> find_load_faults(const Tree& tree) {
  std::vector<LoadFault> faults;
  const std::string_view text = tree.text.view();
  if (!tree.rules->is_json || !may_have_load_faults(text)) {
    return faults;
  }
  if (has_text(text, "\"$ref\"") || has_text(text, "$iref:")) {
    check_references(tree, faults);
  }
  // A serializer that numbers its objects gives the top one the first number.
  if (const Value id = tree.root().member("$id"); id && (id.text() == "0" || id.text() == "1")) {
    check_ids(tree, "$id", std::nullopt, faults);
  }
  if (const Value id = tree.root().member("@c"); id && id.json() == "1") {
    check_ids(tree, "@c", "@r", faults);
  }
  if (has_text(text, "\"$type\"")) {
    check_odin_types(tree, faults);
  }
  const bool has_lengths = has_text(text, "content\"");
  const bool has_keys = has_text(text, "eys\"");
  for (const Value value : Subtree(tree.root(), Subtree::Numbers::Skip)) {
    if (value.is(Kind::Object) && has_lengths) {
      check_odin_length(value, faults);
    }
    if (value.is(Kind::Object) && has_keys) {
      check_paired_lists(value, faults);
    }
  }
  std::ranges::stable_sort(faults, {}, [](const LoadFault& fault) { return fault.at.id(); });
  return faults;
}

}  // namespace save
