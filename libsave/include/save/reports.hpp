// The JSON reports. docs/reference/reports.md describes their fields, and users script against
// them: a field may be added, but is never renamed or removed.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "save/backend.hpp"
#include "save/diff.hpp"
#include "save/document.hpp"
#include "save/edit.hpp"
#include "save/export.hpp"
#include "save/find.hpp"
#include "save/history.hpp"
#include "save/init.hpp"
#include "save/migrate.hpp"
#include "save/redact.hpp"
#include "save/repair.hpp"
#include "save/replay.hpp"
#include "save/result.hpp"
#include "save/store.hpp"
#include "save/validate.hpp"
#include "save/wyrd.hpp"

namespace save {

/// Where a result was written, and what the write did.
struct Written {
  std::string location;
  WriteOutcome outcome;
};

/// The optional fields of an inspect report. outline() supplies what `tree` and `sizes` hold.
struct InspectDetails {
  /// One value of the save.
  struct Node {
    std::string section;
    std::string path;
    std::size_t depth = 0;
    std::size_t bytes = 0;
  };
  /// All the values of one owner whose paths match one pattern.
  struct PathSize {
    std::string owner;
    std::string pattern;
    std::size_t count = 0;
    std::size_t bytes = 0;
  };

  bool has_project = false;  ///< Without a project file, the sections' statuses are null.
  std::vector<Node> tree{};
  std::vector<PathSize> sizes{};
};

/// What a replay left unchecked.
struct CoverageGaps {
  std::vector<Unexercised> unexercised;
  std::vector<std::string> orphans;            ///< As in Fixtures.
  std::vector<std::string> unpinned_shapes{};  ///< As in ShapeReport.
};

/// Each function returns one JSON object as a line of ASCII, with no line end. An absent `written`
/// means a dry run. Several threads may share one object if they may share its `advice`.
class SAVE_API JsonReports {
 public:
  /// Returns the text to append to a message for one of its hints.
  using Advice = std::function<std::string(const Hint&)>;
  /// Takes the pieces of a report in order.
  using Sink = std::function<void(std::string_view)>;

  /// Without `advice`, messages are written as they are.
  explicit JsonReports(Advice advice = {}) : advice_(std::move(advice)) {}

  /// `verdict`, if not empty, names a field to set to false, such as "valid".
  std::string error(std::string_view location, const Error& error,
                    std::string_view verdict = {}) const;

  std::string inspect(const Document& document, const SaveCompatibilityReport& report,
                      const InspectDetails& details = {}) const;
  std::string validate(std::string_view location, const SaveCompatibilityReport& report) const;
  /// In a diff of two stores, `slot` names the slot, and a store that lacks it has no location.
  std::string diff(const std::optional<std::string>& before,
                   const std::optional<std::string>& after, const SaveDiffReport& report,
                   std::string_view slot = {}) const;
  /// `failure` is why the migration was refused or could not be written, or null.
  std::string migrate(std::string_view location, const MigrationReport& report,
                      const std::optional<Written>& written, const Error* failure) const;
  /// The same in pieces, since it holds the save's text twice for each step.
  void migrate(std::string_view location, const MigrationReport& report,
               const std::optional<Written>& written, const Error* failure, const Sink& sink) const;
  /// `failure` is why the edit was refused or could not be written, or null.
  std::string edit(const Slot& slot, const EditReport& report,
                   const std::optional<Written>& written, const Error* failure) const;
  std::string compact(std::string_view location, const wyrd::Compaction& compaction,
                      const std::optional<Written>& written) const;
  std::string init(const ProjectDraft& draft, std::size_t samples, const Written& written) const;
  std::string draft(const StepsDraft& draft, const Written& written) const;
  std::string replay(const FixtureReport& report) const;
  /// The same with the fixture's drifts, if there are any.
  std::string replay(const FixtureReport& report, std::span<const ShapeDrift> drifts) const;
  std::string find(std::string_view location, const FindReport& found) const;
  /// The two locations are written as they are given, so pass them through Redactor::text().
  std::string redact(std::string_view location, const RedactedSave& copy,
                     const Written& written) const;

  // These reports have no hints.

  /// For a slot that matches a Condition.
  static std::string match(const Slot& slot);
  static std::string get(std::string_view location, std::span<const FoundValue> values);
  static std::string set(std::string_view location, std::span<const Assignment> assignments,
                         const std::optional<Written>& written);
  static std::string log(std::string_view location, std::span<const HistoryPoint> points);
  static std::string repair(const Repair& repair, const std::optional<Written>& written);
  static std::string convert(std::string_view location, const Bundle& bundle,
                             const Written& written, bool moved);
  static std::string wipe(std::string_view location, std::span<const std::string> items,
                          bool deleted);
  static std::string retire(std::span<const std::string> ids, const Written& written);
  static std::string restore(std::string_view location);
  static std::string backend(const SaveBackendProvider& provider,
                             std::string_view unavailable_reason);

  /// Joins reports into the text of one JSON file, with a line for each. `gaps` may be null.
  static std::string join(bool success, std::span<const std::string> reports,
                          const CoverageGaps* gaps = nullptr);

 private:
  Advice advice_;
};

}  // namespace save
