// What a format knows of its own saves, to which the project file adds.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "save/version.hpp"
#include "tree/compare/rules.hpp"
#include "tree/value/path.hpp"

namespace save {

/// The save system's own step to its current version.
struct BuiltinStep {
  struct Fill {
    Path path;
    std::string_view json;
    bool overwrites = false;  ///< It acts as the op `add`, and otherwise as `default`.
  };

  Version from;
  Version to;
  std::vector<Fill> fills{};
};

struct BuiltinRules {
  std::optional<Path> version_path{};
  std::optional<BuiltinStep> step{};
  std::vector<DiffRules::Key> root_keys{};
  std::vector<DiffRules::Key> payload_keys{};  ///< For every payload.
};

}  // namespace save
