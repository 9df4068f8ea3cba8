#include "operations/init/list_keys.hpp"

#include <algorithm>
#include <functional>

#include "tree/compare/keys.hpp"
#include "tree/compare/words.hpp"
#include "tree/json/nested_json.hpp"

namespace save {

void ListKeys::observe(Value root, const std::unordered_set<NodeId>& skipped) {
  NestedJson nested;
  Path path;
  const std::function<void(Value)> visit = [&](Value value) {
    const Result<Value> inside = nested.open(value);
    if (!inside || (&value.tree() == &root.tree() && skipped.contains(value.id()))) {
      return;
    }
    if (inside->is(Kind::Array) && !inside->empty()) {
      const std::vector<Value> items = inside->children();
      const auto [entry, fresh] = candidates_.try_emplace(format_path(path));
      if (fresh && items.front().is(Kind::Object)) {
        entry->second = items.front().names();
      }
      std::erase_if(entry->second, [&](const std::string& name) {
        return !is_id_like(name) || !pair_by_key(items, {}, {&name, 1});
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
