#include "runtime/order.hpp"

#include <map>
#include <set>
#include <string_view>
#include <utility>

namespace save {

std::vector<std::string> restore_order(const std::vector<Dependant>& all) {
  using Rank = std::pair<int, std::string_view>;
  std::set<std::string_view> left;
  for (const Dependant& each : all) {
    left.insert(each.id);
  }
  std::set<Rank> free;
  std::map<std::string_view, std::vector<Rank>> children;
  for (const Dependant& each : all) {
    if (left.contains(each.parent)) {
      children[each.parent].emplace_back(each.priority, each.id);
    } else {
      free.emplace(each.priority, each.id);
    }
  }
  std::vector<std::string> order;
  while (!free.empty()) {
    const std::string_view id = free.extract(free.begin()).value().second;
    order.emplace_back(id);
    left.erase(id);
    free.insert(children[id].begin(), children[id].end());
  }
  order.insert(order.end(), left.begin(), left.end());
  return order;
}

}  // namespace save
