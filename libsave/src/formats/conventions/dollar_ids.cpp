#include "formats/conventions/dollar_ids.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "base/strings.hpp"
#include "tree/compare/references.hpp"
#include "tree/value/walk.hpp"

namespace save {
namespace {

constexpr char kDollarScheme = '$';

// If the save has references, any small numbers are accepted as ids. They need not be consecutive,
// because steps and edits leave gaps.
bool are_small_numbers(std::span<const Value> ids) {
  constexpr std::size_t kMostGaps = 1000;
  return std::ranges::all_of(ids, [&](Value id) {
    const auto number = parse_integer<std::size_t>(id.text());
    return number && *number <= ids.size() + kMostGaps && std::to_string(*number) == id.text();
  });
}

// With no reference, the ids must be exactly what a serializer writes: first in their objects, and
// counted in the order of the text, from "1" as Newtonsoft.Json does or from 0 as Odin does.
bool are_counted_in_order(std::span<const Value> objects, std::span<const Value> ids) {
  const std::size_t first = ids.front().is(Kind::String) ? 1 : 0;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (ids[i].text() != std::to_string(first + i) || *objects[i].begin() != ids[i]) {
      return false;
    }
  }
  return true;
}

// Checks whether consecutive ids may be the game's own, which other values refer to by the bare
// number. That is ruled out if the top object has an id, because a serializer numbers that one too.
bool may_be_named_by_values(const Tree& tree, std::span<const Value> ids) {
  if (tree.root().is(Kind::Array) || ids.front().id() == 1) {
    return false;
  }
  const std::size_t first = ids.front().is(Kind::String) ? 1 : 0;
  for (const Value value : Subtree(tree.root())) {
    const auto number =
        value.is_container() ? std::nullopt : parse_integer<std::size_t>(value.text());
    if (number && *number >= first && *number - first < ids.size() &&
        !std::ranges::binary_search(ids, value.id(), {}, &Value::id)) {
      return true;
    }
  }
  return false;
}

bool find_dollar_ids(const Tree& tree, References& found) {
  if (!may_have_member(tree, "$id")) {
    return true;
  }
  std::vector<Value> objects;
  std::vector<Value> ids;
  bool has_uses = false;
  for (const Value value : Subtree(tree.root(), Subtree::Numbers::Skip)) {
    if (const auto id = id_named_by(value)) {
      found.add_use(value, *id, kDollarScheme);
      has_uses = true;
    }
    if (!value.is(Kind::Object)) {
      continue;
    }
    const bool has_one_member = value.node().next == value.id() + 2;
    for (const Value member : value) {
      const bool is_id = member.name() == "$id";
      if (is_id ? !found.add_id(value, member, kDollarScheme)
                : member.name() == "$ref" && !has_one_member) {
        return false;
      }
      if (is_id) {
        objects.push_back(value);
        ids.push_back(member);
      }
    }
  }
  if (ids.empty() || has_uses) {
    return are_small_numbers(ids);
  }
  if (!are_counted_in_order(objects, ids)) {
    return false;
  }
  if (may_be_named_by_values(tree, ids)) {
    found.mark_doubtful();
  }
  return true;
}

std::vector<Value> find_forward_refs(const Tree& tree) {
  if (!may_have_member(tree, "$id")) {
    return {};
  }
  std::unordered_set<std::string> defined;
  std::vector<std::pair<Value, std::string>> unresolved;
  for (const Value value : Subtree(tree.root(), Subtree::Numbers::Skip)) {
    if (const Value id = value.member("$id")) {
      defined.insert(id.text());
    }
    if (auto id = id_named_by(value); id && !defined.contains(*id)) {
      unresolved.emplace_back(value, std::move(*id));
    }
  }
  std::vector<Value> forward;
  for (const auto& [value, id] : unresolved) {
    if (defined.contains(id)) {
      forward.push_back(value);
    }
  }
  return forward;
}

constexpr std::array<std::string_view, 2> kDollarLeading{"$id", "$type"};
constexpr std::array<std::string_view, 2> kDollarNumbered{"$id", "$ref"};

}  // namespace

std::optional<std::string> id_named_by(Value value) {
  if (constexpr std::string_view kOdin = "$iref:";
      value.is(Kind::String) && value.body().starts_with(kOdin)) {
    return std::string(value.body().substr(kOdin.size()));
  }
  const Value id = value.member("$ref");
  return id ? std::optional(id.text()) : std::nullopt;
}

constexpr Convention kDollarIds{.serializer = "Newtonsoft.Json",
                                .leading_members = kDollarLeading,
                                .numbered_members = kDollarNumbered,
                                .find_references = find_dollar_ids,
                                .find_forward_references = find_forward_refs};

}  // namespace save
