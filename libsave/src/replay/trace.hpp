// Checks a migration against a recorded trace: a JSON array of MigrationReplayResult.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "save/diff.hpp"
#include "save/migrate.hpp"

namespace save {

struct Mismatch {
  std::string message;
  std::optional<SaveDiffReport> difference{};
};

/// The first step that differs from the trace, or nothing. An error means that the trace cannot
/// be read.
Result<std::optional<Mismatch>> check_trace(const Document& trace,
                                            std::span<const MigrationReplayResult> results);

}  // namespace save
