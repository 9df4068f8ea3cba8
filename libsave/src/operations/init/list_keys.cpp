#include "operations/init/list_keys.hpp"

#include <algorithm>
#include <functional>

#include "tree/compare/key_choice.hpp"
#include "tree/json/nested_json.hpp"

namespace save {
namespace {

// The diff trusts a declared key without testing it. So accept only the item's own id, and not the
// id of something that it refers to.
std::vector<std::string> id_members(Value item, Identities& identities) {
  std::vector<std::string> names;
  for (KeyCandidate& candidate : key_candidates(item, identities, true)) {
    if (candidate.claim <= KeyClaim::OwnId && candidate.members.size() == 1) {
      names.push_back(std::move(candidate.members.front()));
    }
  }
  return names;
}

}  // namespace

void ListKeys::observe(Value root, const std::unordered_set<NodeId>& skipped) {
  NestedJson nested;
  Identities identities(nested);
  Path path;
  const std::function<void(Value)> visit = [&](Value value) {
    const Result<Value> inside = nested.open(value);
    if (!inside || (&value.tree() == &root.tree() && skipped.contains(value.id()))) {
      return;
    }
    if (inside->is(Kind::Array) && !inside->empty()) {
      std::vector<Value> items = inside->children();
      for (Value& item : items) {
        item = nested.open_or_keep(item);
      }
      const auto [entry, fresh] = candidates_.try_emplace(format_path(path));
      if (fresh && items.front().is(Kind::Object)) {
        entry->second = id_members(items.front(), identities);
      }
      std::erase_if(entry->second, [&](const std::string& name) {
        const Result<KeyedPairing> keyed = pair_by_key(items, {}, {&name, 1}, &nested);
        return !keyed || std::ranges::any_of(keyed->keys_a, &Value::is_empty_text);
      });
    }
    for (const Value child : *inside) {
      if (child.is_container() || may_hold_json(child)) {
        path.push_back(inside->is(Kind::Array) ? PathSegment{PathSegment::Type::AnyItem}
                                               : PathSegment::member(child.name()));
        visit(child);
        path.pop_back();
      }
    }
  };
  visit(root);
}

std::map<std::string, std::string> ListKeys::found() const {
  std::map<std::string, std::string> keys;
  for (const auto& [path, names] : candidates_) {
    if (!names.empty()) {
      keys.emplace(path, names.front());
    }
  }
  return keys;
}

}  // namespace save
