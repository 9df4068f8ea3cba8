// Finds the members that identify list items throughout some samples.
#pragma once

#include <map>
#include <string>
#include <unordered_set>
#include <vector>

#include "tree/value/path.hpp"
#include "tree/value/tree.hpp"

namespace save {

class ListKeys {
 public:
  /// Does not look at or below the nodes in `skipped`.
  void observe(Value root, const std::unordered_set<NodeId>& skipped = {});
  /// By the list's path: the first of the items' own ids that was a key in every list there.
  std::map<std::string, std::string> found() const;

 private:
  std::map<std::string, std::vector<std::string>> candidates_;
};

}  // namespace save
