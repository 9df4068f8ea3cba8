#include "save/replay.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/strings.hpp"
#include "base/utf16.hpp"
#include "base/utf8.hpp"
#include "os/files.hpp"
#include "save/validate.hpp"
#include "store/replay/fixture_files.hpp"
#include "store/replay/fixtures.hpp"
#include "store/replay/trace.hpp"

namespace save {
namespace {

using Verdict = Result<std::optional<Mismatch>>;

Verdict pass() {
  return std::optional<Mismatch>();
}

Verdict mismatch(std::string message, std::optional<SaveDiffReport> difference = {}) {
  return std::optional(Mismatch{std::move(message), std::move(difference)});
}

Verdict mismatch_with_hints(std::string message, std::vector<Hint> hints) {
  return std::optional(Mismatch{std::move(message), {}, std::move(hints)});
}

// An expectation that cannot be read fails its own fixture, and the others still run.
Verdict error_as_mismatch(Verdict verdict) {
  return verdict || verdict.error().code == ErrorCode::Limit
             ? std::move(verdict)
             : mismatch_with_hints(verdict.error().message, verdict.error().hints);
}

// Without a trace, the faulty step can be identified only if just one step ran.
std::string suspect_steps_text(const MigrationReport& migration, const SaveDiffReport& difference) {
  for (const SaveDiffEntry& entry : difference.entries) {
    const auto ladder = std::ranges::find(migration.results, entry.section.value_or(""),
                                          &MigrationReplayResult::section);
    if (entry.operation != SaveDiffOperation::Unchanged && ladder != migration.results.end()) {
      const bool one = ladder->steps.size() == 1;
      return fmt::format(", after the step{} of {} from version {} to {}{}", one ? "" : "s",
                         ladder->package_id.value_or("the root"), ladder->start_version.text(),
                         ladder->end_version.text(),
                         one ? "" : "; a trace would show which step is wrong");
    }
  }
  return {};
}

std::string why_refused(const MigrationReport& migration) {
  const Finding* error = first_error(migration.findings);
  return (error->section.empty() ? "" : error->section + ": ") + error->message;
}

// The names that a NAME.refused file may give: the failed restore statuses, and the codes of the
// error findings.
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
  Replay(const std::string& file, const Project& project, const ReplayOptions& options,
         FixtureFiles& files)
      : project_(project), options_(options), files_(files), beside_(file), report_{file} {}

  Result<FixtureReport> run() {
    const bool result = !os::file_identity(location_of_fixture(beside_.result).target).empty();
    SAVE_TRY(refusal, os::read_file(beside_.refusal, options_.max_size));
    SAVE_TRY(trace, os::read_file(beside_.trace, options_.max_size));
    report_.pinned = result || refusal || trace;
    if (refusal) {
      report_.expected_refusal = trimmed(without_bom(as_utf8(refusal->view())));
    }
    SAVE_CHECK(migrate_fixture());
    SAVE_TRY(found, options_.bless && !refusal
                        ? bless(result, trace)
                        : error_as_mismatch(check_expectations(result, trace)));
    if (found) {
      report_.failure = std::move(found->message);
      report_.difference = std::move(found->difference);
      report_.hints = std::move(found->hints);
    }
    return std::move(report_);
  }

 private:
  Result<Document> load(const std::string& file) const {
    SAVE_TRY(slot, files_.slot_of(file));
    return slot.load({.format = options_.format,
                      .project = project_,
                      .max_size = options_.max_size,
                      .password = options_.password});
  }

  Result<void> migrate_fixture() {
    const Result<Document> document = load(report_.file);
    if (!document) {
      if (document.error().code != ErrorCode::Damaged) {
        return document.error();
      }
      report_.migration.findings = report_of_damage(document.error()).findings;
      return {};
    }
    SAVE_TRY(migration, migrate(*document, project_, {.allow_exec = options_.allow_exec}));
    report_.saved = *document;
    report_.migration = std::move(migration);
    return {};
  }

  Verdict check_expectations(bool result, const std::optional<Bytes>& trace) const {
    const MigrationReport& migration = report_.migration;
    if (result && report_.expected_refusal) {
      return mismatch(fmt::format("{} and {} contradict each other; delete one", beside_.result,
                                  beside_.refusal));
    }
    const bool wrongly_refused = !migration.document && !report_.expected_refusal;
    // A step may fail because an earlier one went wrong, and only the trace can show that.
    if (trace) {
      SAVE_TRY(found, check_against_trace(*trace));
      if (found && (!wrongly_refused || found->difference)) {
        return std::move(found);
      }
    }
    if (wrongly_refused) {
      return mismatch_with_hints(why_refused(migration), first_error(migration.findings)->hints);
    }
    if (report_.expected_refusal) {
      return check_refusal(*report_.expected_refusal);
    }
    if (result && migration.document) {
      return check_result(*migration.document);
    }
    if (!report_.pinned && options_.strict) {
      return mismatch_with_hints("it is unpinned: no expected result has been recorded for it",
                                 {{Remedy::Bless, beside_.result}});
    }
    return pass();
  }

  Verdict check_against_trace(const Bytes& trace) const {
    SAVE_TRY(recorded, Document::parse(trace, {beside_.trace, "json"}));
    Verdict verdict = check_trace(recorded, report_.migration.results);
    return verdict ? std::move(verdict) : within(beside_.trace, verdict.error());
  }

  Verdict check_refusal(const std::string& expected) const {
    const std::vector<std::string> refusals = refusals_of(report_.migration);
    if (refusals.empty()) {
      return mismatch(fmt::format("it must be refused with \"{}\", but it migrates", expected));
    }
    if (std::ranges::count(refusals, expected) == 0) {
      return mismatch_with_hints(
          fmt::format("it must be refused with \"{}\", but it is refused with {}: {}", expected,
                      refusals.front(), why_refused(report_.migration)),
          first_error(report_.migration.findings)->hints);
    }
    return pass();
  }

  Verdict check_result(const Document& made) const {
    SAVE_TRY(expected, load(beside_.result));
    SAVE_TRY(difference, diff(expected, made, project_, {.project_filters = false}));
    if (difference.has_changes()) {
      const std::string message = "the result differs from " + beside_.result +
                                  suspect_steps_text(report_.migration, difference);
      return mismatch(message, std::move(difference));
    }
    return pass();
  }

  // A failed migration is never recorded as the expectation, or blessing could accept a data loss.
  // The exception is a save from a newer build, since no step can cause that refusal.
  Verdict bless(bool result, const std::optional<Bytes>& trace) {
    const MigrationReport& migration = report_.migration;
    if (!migration.document) {
      const bool only_newer = std::ranges::all_of(migration.findings, [](const Finding& finding) {
        return finding.severity != Severity::Error || finding.code == "newer-than-owner";
      });
      if (report_.pinned || !only_newer) {
        return error_as_mismatch(check_expectations(result, trace));
      }
      report_.expected_refusal = to_string(PackageSectionRestoreStatus::FailedNewerThanOwner);
      SAVE_CHECK(write({beside_.refusal, true, {}, why_refused(migration)},
                       *report_.expected_refusal + '\n'));
      return pass();
    }
    SAVE_TRY(wrong_step, trace ? error_as_mismatch(check_against_trace(*trace)) : pass());
    if (wrong_step && !is_own_trace(trace->view())) {
      wrong_step->message +=
          "; this trace was written by the game, so blessing does not replace it";
      return std::move(wrong_step);
    }
    SAVE_TRY(wrong_result, result ? error_as_mismatch(check_result(*migration.document)) : pass());
    if (!result) {
      SAVE_TRY(change,
               diff(*report_.saved, *migration.document, project_, {.project_filters = false}));
      SAVE_CHECK(write({beside_.result, true, std::move(change)}, migration.document->bytes()));
    } else if (wrong_result) {
      SAVE_CHECK(write({beside_.result, false, std::move(wrong_result->difference)},
                       migration.document->bytes()));
    }
    if (!trace || wrong_step) {
      Mismatch change = wrong_step.value_or(Mismatch{});
      SAVE_CHECK(write({beside_.trace, !trace, std::move(change.difference), change.message},
                       write_trace(migration.results)));
    }
    return pass();
  }

  Result<void> write(Blessing blessing, Bytes bytes) {
    SAVE_TRY(slot, files_.slot_of(blessing.file));
    SAVE_TRY(bundle, blessing.created ? Bundle() : slot.read());
    bundle.parts[Bundle::kMain] = std::move(bytes);
    SAVE_CHECK(slot.put(bundle, {.overwrite = !blessing.created, .backup = Backup::Skip}));
    report_.blessed.push_back(std::move(blessing));
    report_.pinned = true;
    return {};
  }

  const Project& project_;
  const ReplayOptions& options_;
  FixtureFiles& files_;
  Expectations beside_;
  FixtureReport report_;
};

// How many fixtures to replay before they are reported. Their reports hold their saves until then.
std::size_t batch_size(std::span<const std::string> fixtures, std::size_t threads) {
  constexpr std::size_t kMostEach = 64;
  constexpr std::size_t kBytesEach = std::size_t{1} << 20U;
  std::size_t count = 0;
  for (std::size_t bytes = 0;
       count < std::min(fixtures.size(), threads * kMostEach) && bytes < threads * kBytesEach;
       ++count) {
    // A tree has no size, and may be large.
    const std::size_t size = os::file_size(fixtures[count]);
    bytes += size == 0 ? kBytesEach : std::min(size, kBytesEach);
  }
  return count;
}

}  // namespace

Result<FixtureReport> replay(const std::string& file, const Project& project,
                             const ReplayOptions& options) {
  FixtureFiles files(options.max_size);
  return Replay(file, project, options, files).run();
}

void replay_each(const FixtureSet& set, const ReplayOptions& options, std::size_t jobs,
                 const std::function<void(const std::string&, Result<FixtureReport>)>& visit) {
  const std::size_t threads = options.bless ? 1 : std::max<std::size_t>(jobs, 1);
  std::vector<FixtureFiles> files(threads, FixtureFiles(options.max_size));
  for (std::span<const std::string> rest = set.files; !rest.empty();) {
    const auto batch = rest.first(threads == 1 ? 1 : batch_size(rest, threads));
    std::vector<Result<FixtureReport>> reports(batch.size(), FixtureReport{});
    std::atomic<std::size_t> next = 0;
    in_parallel(std::min(threads, batch.size()), threads, [&](std::size_t thread) {
      for (std::size_t i = next++; i < batch.size(); i = next++) {
        reports[i] = Replay(batch[i], set.project, options, files[thread]).run();
      }
    });
    for (std::size_t i = 0; i < batch.size(); ++i) {
      visit(batch[i], std::move(reports[i]));
    }
    rest = rest.subspan(batch.size());
  }
}

}  // namespace save
