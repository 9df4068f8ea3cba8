// The migration and diff rules that a format supplies for its own saves. The project file adds to
// them.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "save/version.hpp"
#include "tree/compare/rules.hpp"
#include "tree/value/path.hpp"

namespace save {

/// The migration step that the save system itself runs to reach its current version.
struct BuiltinStep {
  struct Fill {
    Path path;
    std::string_view json;
    /// If true, the fill acts as the op `add`. Otherwise it acts as the op `default`.
    bool overwrites = false;
  };

  Version from;
  Version to;
  std::vector<Fill> fills{};
};

struct BuiltinRules {
  std::optional<Path> version_path{};
  std::optional<BuiltinStep> step{};
  std::vector<DiffRules::Key> root_keys{};
  std::vector<DiffRules::Key> payload_keys{};  ///< These apply to every payload.
};

}  // namespace save
