// The files of --report and --junit. Each may replace an earlier report of its kind, but never any
// other file.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "context.hpp"

namespace savetool {

class ReportFile {
 public:
  enum class Kind : bool { Json, Junit };

  /// Fails if the file holds anything but an earlier one of its kind.
  static save::Result<ReportFile> open(Context& context, const std::string& file, Kind kind);
  save::Result<void> write(std::string text) const;

 private:
  ReportFile(save::Slot slot, Kind kind) : slot_(std::move(slot)), kind_(kind) {}
  save::Result<std::optional<save::Bundle>> read_replaceable() const;

  save::Slot slot_;
  Kind kind_;
};

/// Whether two options name one file.
bool is_same_place(const std::optional<std::string>& a, const std::optional<std::string>& b);

/// Loads the project, runs `work`, and writes what it reported to `file`, if one is given. A
/// failure of `work` is reported against `location` and goes into the file too, so that no stale
/// report stays behind. `work` may fill in `gaps` for it.
Outcome with_report_file(Context& context, const std::optional<std::string>& file,
                         const std::string& location, const std::function<Outcome()>& work,
                         const std::optional<save::CoverageGaps>& gaps = {});

}  // namespace savetool
