// migrate(), for a caller that has parsed the payloads already.
#pragma once

#include <cstdint>
#include <span>

#include "save/migrate.hpp"

namespace save {

enum class Parsed : std::uint8_t { No, Yes };

/// `payloads` is empty, or says for each section of `document` whether it is known to parse.
Result<MigrationReport> migrate_parsed(const Document& document, const Project& project,
                                       const MigrateOptions& options,
                                       std::span<const Parsed> payloads);

}  // namespace save
