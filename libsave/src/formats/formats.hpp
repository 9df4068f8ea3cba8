// Reads a save with the wrappers, syntax and layout that bid highest for its bytes.
#pragma once

#include <memory>

#include "formats/model.hpp"

namespace save {

/// An error names the save. If `parsed` is a view of the same text, it is used instead of parsing
/// again.
Result<std::unique_ptr<Model>> read_model(const Bundle& bundle, const ReadOptions& options,

                                          const ViewPtr& parsed = nullptr);

/// Adds an error to the findings for each section that repeats the id of an earlier one.
void find_duplicates(Model& model);

}  // namespace save
