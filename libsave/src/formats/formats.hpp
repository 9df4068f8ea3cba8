// Reads a save with whichever wrappers, syntax and layout are surest of its bytes.
#pragma once

#include <memory>

#include "formats/model.hpp"

namespace save {

/// An error names the save. `parsed` is used in place of a new parse if it is of the same text.
Result<std::unique_ptr<Model>> read_model(const Bundle& bundle, const ReadOptions& options,

                                          const ViewPtr& parsed = nullptr);

/// Adds an error to the findings for each section whose id an earlier one has.
void find_duplicates(Model& model);

}  // namespace save
