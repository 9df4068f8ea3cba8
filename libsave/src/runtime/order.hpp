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

/// The ids, each after its parent, and otherwise by priority and then by id. A parent that is not
/// among them holds nothing up. Those in a circle of parents, or below one, come last.
std::vector<std::string> restore_order(const std::vector<Dependant>& all);

}  // namespace save
