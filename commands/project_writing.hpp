// What init and draft share: reading sample saves, and writing a project file.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "context.hpp"

namespace savetool {

/// From a store with more than `most` slots, it reads that many, evenly spread over the store.
save::Result<std::vector<save::Document>> read_samples(Context& context,
                                                       const std::string& location,
                                                       std::size_t most = SIZE_MAX);

/// Writes the project file, and prints the draft's notes.
save::Result<save::Written> write_project(Context& context, const std::string& file,
                                          const save::ProjectDraft& draft, bool overwrite);

/// Completes "Wrote ...".
std::string destination_text(const save::Written& written);

}  // namespace savetool
