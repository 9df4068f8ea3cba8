// Findings and restore statuses for people.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "render/console.hpp"
#include "save/finding.hpp"
#include "save/migrate.hpp"
#include "save/validate.hpp"

namespace savetool {

/// "section: path: message", without the fields that are empty.
std::string finding_text(const save::Finding& finding);
void print_findings(const Console& out, std::span<const save::Finding> findings);

/// Lists the paths and values behind a refusal for data loss or a schema violation, if there are
/// several.
void print_refusal_details(const Console& out, std::span<const save::Finding> findings);

/// The status of each section by its id. Without a project file there are none to show.
class StatusIndex {
 public:
  StatusIndex(const save::SaveCompatibilityReport& report, bool has_project);
  const save::PackageSectionRestoreResult* find(std::string_view section) const;

 private:
  std::unordered_map<std::string_view, const save::PackageSectionRestoreResult*> by_id_;
};

/// "v3", a schema hash as it is, or nothing.
std::string version_text(const std::optional<save::Version>& version);
Span status_span(save::PackageSectionRestoreStatus status);
/// "com.game.inventory 1 -> 3, root 1 -> 2", or nothing if no step ran.
std::string migrations_text(const save::MigrationReport& report);

}  // namespace savetool
