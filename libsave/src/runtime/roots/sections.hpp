// Migrates a loaded save for its owners. A failure in one section does not affect the others.
#pragma once

#include <cstdint>
#include <optional>

#include "runtime/roots/root.hpp"
#include "save/save_system.hpp"

namespace save {

/// The root at the project's version. Damaged and repeated sections stay in it, as findings.
Result<MigrationReport> migrate_root(const Document& root, const Project& project,
                                     std::string_view format);

/// The version at which the owner's section is restored and saved. A game cannot change the
/// schema_version() of an owner that libsave provides, such as Scene, so for those the project's
/// version is used if it is higher.
std::int32_t version_of(const PackageOwner& owner, const Project& project);

struct MigratedSection {
  PackageSectionRestoreResult outcome;
  Bytes payload{};  ///< Empty if the outcome is a failure.
  /// The section as it was loaded, under another id, if the loss guard objected to a step.
  std::optional<CapturedSection> original{};
};

/// Adds the steps' results and findings to `report`.
MigratedSection migrate_section(const Document& root, const Section& section,
                                const Project& project, std::int32_t goal, RestoreReport& report);

}  // namespace save
