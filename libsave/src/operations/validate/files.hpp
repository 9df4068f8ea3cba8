// Validates each file of a zip or a tree as if it were a save by itself.
#pragma once

#include <cstddef>
#include <vector>

#include "formats/model.hpp"

namespace save {

/// Adds every error that `findings` lacks, and the first few warnings of each kind.
Result<void> check_files(const Model& model, std::size_t jobs, std::vector<Finding>& findings);

}  // namespace save
