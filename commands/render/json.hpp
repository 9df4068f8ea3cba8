// The JSON reports, each as one line. docs/reports.md describes them, and users script against
// them: a field may be added, but never renamed or removed.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "render/comparison.hpp"
#include "render/outline_text.hpp"
#include "save/save.hpp"

namespace savetool {

/// What a command did to its destination.
struct Written {
  std::string location;
  save::WriteOutcome outcome;
  bool kept_backup = false;  ///< restore brings back an older save, and not the one replaced.
};

/// `verdict` names a field to set to false, such as "valid". It may be empty.
std::string error_json(std::string_view location, const save::Error& error,
                       std::string_view verdict);

/// Statuses are null without a project file.
std::string inspect_json(const save::Document& document,
                         const save::SaveCompatibilityReport& report, bool has_project,
                         const Outline& outline);
std::string validate_json(std::string_view location, const save::SaveCompatibilityReport& report);
std::string diff_json(const Comparison& comparison);
std::string log_json(std::string_view location, std::span<const save::HistoryPoint> points);
std::string migrate_json(std::string_view location, const save::MigrationReport& report,
                         const std::optional<Written>& written,
                         const std::optional<save::Error>& error);
std::string replay_json(const save::FixtureReport& report);
/// The one document of --report, from lines made here.
std::string report_document(bool success, std::span<const std::string> saves,
                            std::string_view more_members = {});
/// Those members for a replay.
std::string coverage_members(std::span<const save::Unexercised> unexercised,
                             std::span<const std::string> orphans);
std::string init_json(const Written& written, std::size_t samples,
                      std::span<const std::string> notes);

std::string get_json(std::string_view location, std::span<const save::FoundValue> values);
std::string set_json(std::string_view location, std::span<const save::Assignment> assignments,
                     const std::optional<Written>& written);
std::string convert_json(std::string_view location, const Written& written,
                         const save::Bundle& bundle, bool moved);
std::string wipe_json(std::string_view location, std::span<const std::string> items, bool deleted);
std::string compact_json(std::string_view location, const save::wyrd::Compaction& compaction,
                         const std::optional<Written>& written);
std::string repair_json(const save::Repair& repair, const std::optional<Written>& written);
std::string retire_json(const Written& written, std::span<const std::string> ids);
std::string restore_json(std::string_view location);
std::string backend_json(const save::SaveBackendProvider& provider,
                         std::string_view unavailable_reason);

}  // namespace savetool
