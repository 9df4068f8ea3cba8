// Traces: JSON arrays of MigrationReplayResult, recorded by the game or by a blessing.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "save/diff.hpp"
#include "save/migrate.hpp"

namespace save {

struct Mismatch {
  std::string message;
  std::optional<SaveDiffReport> difference{};
  std::vector<Hint> hints{};
};

/// The first step that differs from the trace, or nothing. An error means that the trace cannot
/// be read.
Result<std::optional<Mismatch>> check_trace(const Document& trace,
                                            std::span<const MigrationReplayResult> results);

/// The same results always give the same text: every duration is 0.
std::string write_trace(std::span<const MigrationReplayResult> results);
/// Whether write_trace() produced this trace. Any other was recorded by the game, and must not be
/// overwritten.
bool is_own_trace(std::string_view text);

}  // namespace save
