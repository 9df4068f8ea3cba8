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

/// The error's message includes the save's name. Its code is NotFound only if the section is
/// missing.
Result<Scope> resolve(const Model& model, const Address& address);
/// Fails if the scope is a root that the save does not store, as in a zip or a world.
Result<void> check_editable(const Model& model, const Scope& scope);
/// Returns the save with the scope's view replaced by `edited`, which must be derived from it.
Result<Document> with_view(const Model& model, const Scope& scope, const ViewPtr& edited);

/// How many segments come before the first wildcard or selector.
std::size_t fixed_size(PathView path);

}  // namespace save
