#include "migrate/runner.hpp"

#include <chrono>
#include <utility>

#include "core/error.hpp"
#include "core/model.hpp"

namespace save {
namespace {

using Status = PackageSectionRestoreStatus;

Climb failed(Climb climb, Status status, std::string_view code, const Error& why) {
  climb.outcome.status = status;
  climb.outcome.detail = why.message;
  climb.problem = to_finding(std::string(code), Severity::Error, climb.outcome.section, why);
  climb.problem->saved_version = climb.outcome.saved_version;
  climb.problem->current_version = climb.outcome.current_version;
  if (climb.replay) {
    climb.replay->error_message = why.message;
  }
  return climb;
}

Result<PartPtr> take_step(const Rung& rung, const Climber& climber, const PartPtr& input,
                          MigrationReplayResult& replay) {
  const auto started = std::chrono::steady_clock::now();
  Result<PartPtr> output = rung.step->apply(input);
  if (output && climber.stamp) {
    output = climber.stamp(*output, rung.to);
  }
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - started;
  replay.steps.push_back(
      {rung.from, rung.to, input->text(), {}, static_cast<bool>(output), took.count()});
  if (output) {
    replay.steps.back().output_payload = (*output)->text();
    replay.end_version = rung.to;
  }
  return output;
}

}  // namespace

Result<Climb> climb(const Ladder& ladder, const Climber& climber) {
  const Section* section = climber.section;
  Climb out{{.section = section != nullptr ? section->id : "",
             .saved_version = climber.saved,
             .current_version = climber.goal}};
  if (climber.saved > climber.goal && !climber.saved.is_hash()) {
    return failed(out, Status::FailedNewerThanOwner, "newer-than-owner",
                  fail(ErrorCode::Refused,
                       "saved at version {}, which is newer than {}; a save is never downgraded",
                       climber.saved.text(), climber.goal.text()));
  }
  if (climber.saved != climber.goal) {
    out.replay = {section != nullptr ? std::optional(section->owner) : std::nullopt, climber.saved,
                  climber.saved};
  }
  const auto route = ladder.plan(climber.saved, climber.goal);
  if (!route) {
    return failed(out, Status::FailedMigration, "migration-gap", route.error());
  }
  Result<PartPtr> part = climber.load();
  if (!part) {
    if (part.error().code == ErrorCode::Limit) {
      return part.error();
    }
    return failed(out, out.replay ? Status::FailedMigration : Status::FailedRestore,
                  kDamagedPayload, part.error());
  }
  if (!out.replay) {
    return out;
  }
  for (const Rung* rung : *route) {
    part = take_step(*rung, climber, *part, *out.replay);
    if (!part) {
      return failed(out, Status::FailedMigration, "step-failed",
                    fail(ErrorCode::Refused, "the step from version {} to {} failed: {}",
                         rung->from.text(), rung->to.text(), part.error().message));
    }
  }
  out.replay->success = true;
  out.result = *part;
  out.outcome.status = Status::RestoredAfterMigration;
  out.outcome.detail = fmt::format("version {} to {}", climber.saved.text(), climber.goal.text());
  return out;
}

}  // namespace save
