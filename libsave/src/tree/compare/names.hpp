// Finds readable names for the items that a change concerns.
#pragma once

#include <string>
#include <vector>

#include "tree/compare/identity.hpp"
#include "tree/compare/position.hpp"

namespace save {

class ItemNames {
 public:
  explicit ItemNames(Identities& identities) : identities_(identities) {}

  /// The name of the object, item or dictionary entry that `step` leads to. May be empty.
  std::string of(const PathStep& step);
  /// As Change::item_name, for a change at the end of `steps`. With `is_whole`, the change has a
  /// label for the value there, so only what lies around it counts.
  std::string around(std::span<const PathStep> steps, bool is_whole);

 private:
  struct Known {
    Value item{};
    std::string name{};
    bool is_shown = false;
  };

  std::string of_entry(Value key, Value value);
  bool is_shown(const PathStep& step, const std::string& name);

  Identities& identities_;
  std::vector<Known> known_;  // By depth. Changes that follow each other share their items.
};

}  // namespace save
