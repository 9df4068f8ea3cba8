// The values and groups of fields that several reports share.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "operations/reports/object_text.hpp"
#include "save/reports.hpp"

namespace save::reports {

using Advice = JsonReports::Advice;

/// Bytes that are not UTF-8 become `\xNN`.
Json text(std::string_view value);
Json text_unless_empty(std::string_view value);
Json text_or_null(const std::optional<std::string>& value);
Json text_or_null(const std::optional<Bytes>& value);
/// A message, followed by the advice for each of its hints.
Json message_json(std::string message, std::span<const Hint> hints, const Advice& advice);
Json version_json(const std::optional<Version>& version);
Json change_json(const Change& change);
Json error_json(const Error& error, const Advice& advice);

/// The fields that a report about one location starts with.
ObjectText report_for(std::string_view location);
/// The same, followed by a true `success`.
ObjectText success_for(std::string_view location);
void add_findings(ObjectText& report, std::span<const Finding> findings, const Advice& advice);
void add_written(ObjectText& report, const std::optional<Written>& written);
/// `differs` is the value of `hasChanges`.
void add_diff(ObjectText& report, const SaveDiffReport& diff, bool differs, const Advice& advice);
void add_migration(ObjectText& report, const MigrationReport& migration, const Advice& advice);

}  // namespace save::reports
