// Repairs a damaged save, in memory. It never invents a value.
#pragma once

#include <string>
#include <vector>

#include "save/bundle.hpp"
#include "save/document.hpp"
#include "save/export.hpp"
#include "save/result.hpp"

namespace save {

/// A repaired save. Nothing has been stored.
struct Repair {
  Document document;                ///< The save as it was, if it needed nothing.
  std::vector<std::string> fixes;   ///< For people: what was fixed.
  std::vector<std::string> gone;    ///< For people: what a salvage had to give up.
  std::vector<std::string> doubts;  ///< For people: what may still be wrong.
};

/// Makes only fixes that lose nothing, unless `salvage` lets it keep the whole sections or records
/// of a save that is cut short. Fails with Refused if damage would remain.
SAVE_API Result<Repair> repair(const Bundle& bundle, const ReadOptions& options = {},
                               bool salvage = false);

}  // namespace save
