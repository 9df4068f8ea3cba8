// Opens the root or one payload of a save, and puts an edited one back.
#pragma once

#include <cstddef>
#include <optional>

#include "formats/model.hpp"
#include "tree/value/path.hpp"

namespace save {

/// An Address, resolved against one save.
struct Scope {
  std::optional<std::size_t> section;
  ViewPtr view;
  Path path;
};

/// An error names the save. It is NotFound only for a section that the save lacks.
Result<Scope> resolve(const Model& model, const Address& address);
/// Refused for a root that is not stored.
Result<void> check_editable(const Model& model, const Scope& scope);
/// The save with `edited`, which was made from the scope's view, in the place of that.
Result<Document> with_view(const Model& model, const Scope& scope, const ViewPtr& edited);

/// How many segments come before the first wildcard or selector.
std::size_t fixed_size(PathView path);

}  // namespace save
