// Finds the members that have changed sections, which only a step of the root can do.
#pragma once

#include <vector>

#include "operations/draft/evidence.hpp"
#include "operations/draft/owners.hpp"
#include "operations/draft/proposal.hpp"

namespace save {

/// What is left over in one package. `proposal` loses whatever a move explains.
struct PackageChange {
  const DraftOwner* owner;
  Proposal* proposal;
  const Shape* new_shape = nullptr;  ///< Only if no older save has the section.
  const Shape* old_shape = nullptr;  ///< Only if no newer save has it.
};

/// Adds the ops to `root`. If that is null, because the root's version has not risen or the
/// sections are files, the packages' todos name the moves instead.
void propose_section_moves(const Model& model, const std::vector<PackageChange>& changes,
                           Proposal* root);

}  // namespace save
