// The files of --report, --junit and diff -o. Each may replace an earlier report of its kind. Only
// diff -o replaces another file, with --overwrite and a backup.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "context.hpp"

namespace savetool {

class ReportFile {
 public:
  enum class Kind : std::uint8_t { Json, Junit, Diff };

  /// Fails if the file holds anything but an earlier one of its kind.
  static save::Result<ReportFile> open(Context& context, const std::string& file, Kind kind);
  save::Result<void> write(std::string text) const;

 private:
  ReportFile(save::Slot slot, Kind kind, bool replaces_any)
      : slot_(std::move(slot)), kind_(kind), replaces_any_(replaces_any) {}
  bool is_earlier_report(const save::Bytes& bytes) const;
  save::Result<std::optional<save::Bundle>> read_replaceable() const;

  save::Slot slot_;
  Kind kind_;
  bool replaces_any_;
};

/// Fails if `option` was given the same file as --report.
save::Result<void> check_apart(const std::string& option, const std::optional<std::string>& file,
                               const std::optional<std::string>& report);

/// Loads the project, runs `work`, and writes what it reported to `file`, if one is given. A
/// failure of `work` is reported against `location` and goes into the file too, so that no stale
/// report stays behind. `work` may fill in `gaps` for it.
Outcome with_report_file(Context& context, const std::optional<std::string>& file,
                         const std::string& location, const std::function<Outcome()>& work,
                         const std::optional<save::CoverageGaps>& gaps = {});

}  // namespace savetool
