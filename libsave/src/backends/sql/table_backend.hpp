// Saves as rows. The table may be a game's own, so only its slot and data columns are touched.
#pragma once

#include <memory>

#include "backends/sql/database.hpp"
#include "save/backend.hpp"

namespace save::sql {

/// The location's options `table`, `slot-column` and `data-column` say where the saves are.
std::unique_ptr<SaveBackend> open_table(std::unique_ptr<Database> database,
                                        const Location& location, const BackendOptions& options);

}  // namespace save::sql
