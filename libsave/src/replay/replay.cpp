#include "save/replay.hpp"

#include <algorithm>
#include <utility>

#include "backends/location.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"
#include "core/utf8.hpp"
#include "os/files.hpp"
#include "replay/fixtures.hpp"
#include "replay/trace.hpp"
#include "save/store.hpp"

namespace save {
namespace {

using Verdict = Result<std::optional<Mismatch>>;

Verdict pass() {
  return std::optional<Mismatch>();
}

Verdict mismatch(std::string message, std::optional<SaveDiffReport> difference = {}) {
  return std::optional(Mismatch{std::move(message), std::move(difference)});
}

std::string why_refused(const MigrationReport& migration) {
  const Finding* error = first_error(migration.findings);
  return (error->section.empty() ? "" : error->section + ": ") + error->message;
}

// A refusal goes by its restore status, or by the code of its finding.
std::vector<std::string> refusals_of(const MigrationReport& migration) {
  std::vector<std::string> names;
  if (migration.root && is_failure(migration.root->status)) {
    names.emplace_back(to_string(migration.root->status));
  }
  for (const PackageSectionRestoreResult& section : migration.sections) {
    if (is_failure(section.status)) {
      names.emplace_back(to_string(section.status));
    }
  }
  for (const Finding& finding : migration.findings) {
    if (finding.severity == Severity::Error) {
      names.push_back(finding.code);
    }
  }
  return names;
}

class Replay {
 public:
  Replay(const std::string& file, const Project& project, const ReplayOptions& options)
      : project_(project), options_(options), beside_(file), report_{file} {}

  Result<FixtureReport> run() {
    const bool result = !os::file_identity(beside_.result).empty();
    SAVE_TRY(refusal, os::read_file(beside_.refusal, options_.max_size));
    SAVE_TRY(trace, os::read_file(beside_.trace, options_.max_size));
    report_.pinned = result || refusal || trace;
    if (refusal) {
      report_.expected_refusal = trimmed(without_bom(refusal->view()));
    }
    SAVE_CHECK(migrate_fixture());
    Verdict verdict = judge(result, trace);
    if (!verdict && verdict.error().code != ErrorCode::Limit) {
      verdict = mismatch(verdict.error().message);
    }
    SAVE_TRY(found, std::move(verdict));
    if (found) {
      report_.failure = std::move(found->message);
      report_.difference = std::move(found->difference);
    }
    return std::move(report_);
  }

 private:
  Result<Document> load(const std::string& file) const {
    SAVE_TRY(store, Store::open(format_location({"file", file}), {}, {options_.max_size}));
    SAVE_TRY(slot, store.slot());
    return slot.load({.format = options_.format, .project = project_});
  }

  Result<void> migrate_fixture() {
    const Result<Document> document = load(report_.file);
    if (!document) {
      if (document.error().code != ErrorCode::Damaged) {
        return document.error();
      }
      report_.migration.findings.push_back(
          to_finding("damaged", Severity::Error, {}, document.error()));
      return {};
    }
    SAVE_TRY(migration, migrate(*document, project_));
    report_.migration = std::move(migration);
    return {};
  }

  Verdict judge(bool result, const std::optional<Bytes>& trace) const {
    const MigrationReport& migration = report_.migration;
    if (result && report_.expected_refusal) {
      return mismatch(fmt::format("{} and {} contradict each other; delete one", beside_.result,
                                  beside_.refusal));
    }
    if (!migration.document && !report_.expected_refusal) {
      return mismatch(why_refused(migration));
    }
    if (trace) {
      SAVE_TRY(recorded, Document::parse(*trace, {beside_.trace, "json"}));
      Verdict verdict = check_trace(recorded, migration.results);
      if (!verdict || *verdict) {
        return verdict ? std::move(verdict) : within(beside_.trace, verdict.error());
      }
    }
    if (report_.expected_refusal) {
      return judge_refusal(*report_.expected_refusal);
    }
    if (result && migration.document) {
      return judge_result(*migration.document);
    }
    if (!report_.pinned && options_.strict) {
      return mismatch("it is unpinned: nothing says what its result must be. Add " +
                      beside_.result);
    }
    return pass();
  }

  Verdict judge_refusal(const std::string& expected) const {
    const std::vector<std::string> refusals = refusals_of(report_.migration);
    if (refusals.empty()) {
      return mismatch(fmt::format("it must be refused with \"{}\", but it migrates", expected));
    }
    if (std::ranges::count(refusals, expected) == 0) {
      return mismatch(fmt::format("it must be refused with \"{}\", but it is refused with {}: {}",
                                  expected, refusals.front(), why_refused(report_.migration)));
    }
    return pass();
  }

  Verdict judge_result(const Document& made) const {
    SAVE_TRY(expected, load(beside_.result));
    SAVE_TRY(difference, diff(expected, made, project_, {.project_filters = false}));
    if (difference.has_changes()) {
      return mismatch("the result differs from " + beside_.result, std::move(difference));
    }
    return pass();
  }

  const Project& project_;
  const ReplayOptions& options_;
  Expectations beside_;
  FixtureReport report_;
};

}  // namespace

Result<FixtureReport> replay(const std::string& file, const Project& project,
                             const ReplayOptions& options) {
  return Replay(file, project, options).run();
}

}  // namespace save
