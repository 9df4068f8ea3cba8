// The order in which owners and objects are restored.
#pragma once

#include <string>
#include <vector>

namespace save {

struct Dependant {
  std::string id;
  std::string parent;
  int priority = 0;
};

/// Orders the ids so that each follows its parent, and otherwise by priority and then by id. A
/// parent that is not in the list is ignored. Ids in a cycle of parents, or below one, come last.
std::vector<std::string> restore_order(const std::vector<Dependant>& all);

}  // namespace save
