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
  /// Maps each list's path to the first id member that was a valid key in every list seen at that
  /// path.
  std::map<std::string, std::string> found() const;

 private:
  std::map<std::string, std::vector<std::string>> candidates_;
};

}  // namespace save
