// Separates the schema violations that a save came with from those that a step adds.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "save/version.hpp"
#include "tree/schema/schema.hpp"
#include "tree/value/view.hpp"

namespace save {

using Violations = std::vector<Violation>;
/// None where the version has no schema.
using SchemaCheck =
    std::function<Result<std::optional<Violations>>(const ViewPtr&, const Version&)>;

/// Follows one migration of a root or a section.
class SchemaGuard {
 public:
  explicit SchemaGuard(SchemaCheck check) : check_(std::move(check)) {}

  Result<void> start(const ViewPtr& view, const Version& version);
  /// The violations of the schema for `to` that the step is to blame for.
  Result<Violations> added(const ViewPtr& input, const ViewPtr& output, const Version& to);
  /// Those that the save came with, each as it was first seen.
  const Violations& inherited() const { return inherited_; }

 private:
  SchemaCheck check_;
  std::optional<Violations> known_;  // At the last version that had a schema.
  Violations inherited_;
};

}  // namespace save
