// Finds members that moved from one section to another. Only a step of the root can make such a
// move.
#pragma once

#include <vector>

#include "operations/draft/evidence.hpp"
#include "operations/draft/owners.hpp"
#include "operations/draft/proposal.hpp"

namespace save {

/// The unexplained changes in one package. Ops and questions that a move explains are removed from
/// `proposal`.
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
