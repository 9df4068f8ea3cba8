// Games keep objects of one base class in several lists, and the samples rarely fill them all.
#pragma once

#include <cstddef>
#include <vector>

#include "operations/draft/member_matches.hpp"
#include "operations/draft/proposal.hpp"

namespace save {

/// Extends each rename in the items of a list to the lists beside it that hold similar items, and
/// that are empty on one side. `path` is that of the matched object, whose lists' ops start at
/// `first`.
void spread_renames(const MemberMatches& matches, const Path& path, std::size_t first,
                    std::vector<ProposedOp>& ops);

}  // namespace save
