#include "project/steps/runner.hpp"

#include <chrono>
#include <utility>

#include "base/delta.hpp"
#include "base/error.hpp"
#include "formats/model.hpp"
#include "project/steps/guard_findings.hpp"
#include "project/steps/root_version.hpp"
#include "tree/compare/tree_diff.hpp"

namespace save {

class Runner::LadderRun {
 public:
  using Status = PackageSectionRestoreStatus;

  LadderRun(Runner& runner, const LadderInput& input)
      : runner_(runner),
        input_(input),
        schemas_(input.check),
        out_{{.section = input.section != nullptr ? input.section->id : "",
              .saved_version = input.saved,
              .current_version = input.goal}} {}

  Result<LadderResult> run(const Ladder& ladder) {
    const Result<Version> placed = ladder.place(input_.saved);
    if (!placed) {
      return failed(Status::FailedMigration, "no-version", placed.error());
    }
    const Version& saved = *placed;
    SAVE_TRY(wanted, ladder.place(input_.goal));
    if (const Result<void> known = ladder.check_order(saved, wanted); !known) {
      return failed(Status::FailedMigration, "migration-gap", known.error());
    }
    const Version& goal = ladder.is_current(saved) && ladder.is_current(wanted) ? saved : wanted;
    if (saved > goal && !saved.is_hash()) {
      return failed(
          Status::FailedNewerThanOwner, "newer-than-owner",
          fail(ErrorCode::Refused,
               "saved at version {}, which is newer than {}; a save is never downgraded{}",
               saved.text(), (ladder.is_current(goal) ? ladder.newest.value_or(goal) : goal).text(),
               ladder.order.may_be_decimals(saved, goal)
                   ? R"(. If these are decimals, add "versionOrder": "decimal")"
                   : ""));
    }
    if (saved != goal) {
      out_.replay = {
          input_.section != nullptr ? std::optional(input_.section->owner) : std::nullopt, saved,
          saved};
      out_.replay->section = out_.outcome.section;
    }
    const auto route = ladder.route(saved, goal);
    if (!route) {
      return failed(Status::FailedMigration, "migration-gap", route.error());
    }
    const Status on_failure = out_.replay ? Status::FailedMigration : Status::FailedRestore;
    Result<ViewPtr> view = input_.load();
    if (!view) {
      return view.error().code == ErrorCode::Limit
                 ? Result<LadderResult>(view.error())
                 : failed(on_failure, kDamagedPayload, view.error());
    }
    if (const Result<void> checked = schemas_.start(*view, saved); !checked) {
      return failed(on_failure, kSchemaViolation, checked.error());
    }
    for (const Rung* rung : *route) {
      view = take_step(*rung, *view);
      if (!view) {
        Error why = fail(ErrorCode::Refused, "the step from version {} to {} failed: {}",
                         out_.replay->end_version.text(), rung->to.text(), view.error().message);
        why.hints = view.error().hints;
        return failed(on_failure, failure_code_, why);
      }
    }
    if (out_.replay) {
      out_.replay->success = true;
      out_.result = *view;
      out_.outcome.status = Status::RestoredAfterMigration;
      out_.outcome.detail =
          fmt::format("version {} to {}", saved.text(), out_.replay->end_version.text());
    }
    add(schema_findings(schemas_.inherited(), Severity::Warning));
    return std::move(out_);
  }

 private:
  void add(std::vector<Finding> findings) {
    for (Finding& finding : findings) {
      finding.section = finding.section.empty() ? out_.outcome.section : finding.section;
      out_.findings.push_back(std::move(finding));
    }
  }

  // Puts the failure first among the findings, ahead of its details.
  LadderResult failed(Status status, std::string_view code, const Error& why) {
    out_.outcome.status = status;
    out_.outcome.detail = why.message;
    out_.outcome.hints = why.hints;
    Finding problem = to_finding(std::string(code), Severity::Error, out_.outcome.section, why);
    problem.saved_version = out_.outcome.saved_version;
    problem.current_version = out_.outcome.current_version;
    out_.findings.insert(out_.findings.begin(), std::move(problem));
    if (out_.replay) {
      out_.replay->error_message = why.message;
      out_.replay->hints = why.hints;
    }
    add(schema_findings(schemas_.inherited(), Severity::Warning));
    return std::move(out_);
  }

  Bytes text_for_report(const View& view) const {
    return runner_.options_.step_texts == StepTexts::None ? Bytes() : view.text();
  }

  // Stores the previous step's output as a delta. Otherwise the report would hold a full copy of
  // the save for each step.
  void pack_text_before_last_step() {
    constexpr std::size_t kWorthPacking = std::size_t{4} << 20U;
    std::vector<MigrationReplayStep>& steps = out_.replay->steps;
    const Bytes earlier = std::exchange(last_input_, steps.back().input_payload);
    if (steps.size() >= 2 && steps.size() * last_input_.size() >= kWorthPacking) {
      MigrationReplayStep& before = steps[steps.size() - 2];
      before.packed_output = delta_from(earlier.view(), last_input_.view());
      before.output_payload = steps.back().input_payload = Bytes();
    }
  }

  Result<ViewPtr> take_step(const Rung& rung, const ViewPtr& input) {
    MigrationReplayStep& record = out_.replay->steps.emplace_back(MigrationReplayStep{
        rung.last ? out_.replay->end_version : rung.from, rung.to, text_for_report(*input)});
    if (runner_.options_.step_texts == StepTexts::Packed) {
      pack_text_before_last_step();
    }
    StepCall call{rung, input_.model, input_.section, runner_.options_.allow_exec};
    if (!input_.version_path.empty() && !runner_.options_.step_changes) {
      call.stamp_early = [&](Editor& editor) {
        return stamp_beside_edits(editor, input_.version_path, rung.to);
      };
    }
    const auto started = std::chrono::steady_clock::now();
    const Result<ViewPtr> made = apply(input, call);
    record.duration_ms =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - started)
            .count();
    record.idle_ops = std::move(call.idle_ops);
    for (const std::string& line : call.printed) {
      add({{"step-output",
            Severity::Info,
            {},
            {},
            fmt::format("the step from version {} to {} printed: {}", rung.from.text(),
                        rung.to.text(), line)}});
    }
    SAVE_CHECK(made);
    for (const std::string& skip : call.skips) {
      add({{"step-skipped",
            Severity::Warning,
            {},
            {},
            fmt::format("in the step from version {} to {}, {}", rung.from.text(), rung.to.text(),
                        skip)}});
    }
    if (runner_.options_.step_changes) {
      SAVE_TRY(difference,
               diff_trees({input->root()}, {(*made)->root()}, {input_.rules.keys, {}, {}}, false));
      record.changes = std::move(difference.changes);
    }
    SAVE_CHECK(guard_losses(input, *made, call));
    SAVE_TRY(output, input_.version_path.empty() || call.is_stamped
                         ? made
                         : stamp_root_version(*made, input_.version_path, rung.to));
    SAVE_CHECK(guard_schema(input, output, rung.to));
    record.success = true;
    record.output_payload = text_for_report(*output);
    out_.replay->end_version = rung.to;
    return output;
  }

  Result<ViewPtr> apply(const ViewPtr& input, StepCall& call) {
    const Step* step = call.rung.step.get();
    std::unique_lock lock(runner_.mutex_);
    if (const auto known = runner_.exhausted_.find(step); known != runner_.exhausted_.end()) {
      return within("on an earlier section", known->second);
    }
    lock.unlock();
    Result<ViewPtr> output = step->apply(input, call);
    lock.lock();
    if (!output && output.error().code == ErrorCode::Limit) {
      runner_.exhausted_.emplace(step, output.error());
    }
    return output;
  }

  Result<void> guard_losses(const ViewPtr& input, const ViewPtr& output, StepCall& call) {
    SAVE_CHECK(complete_losses(input, output, call, input_.version_path));
    if (call.losses.empty()) {
      return {};
    }
    failure_code_ = kDataLoss;
    add(loss_findings(call.losses));
    return Error{ErrorCode::Refused,
                 loss_summary(call.losses, call.model.builtin_rules().root_keys)};
  }

  Result<void> guard_schema(const ViewPtr& input, const ViewPtr& output, const Version& to) {
    SAVE_TRY(added, schemas_.added(input, output, to));
    if (added.empty()) {
      return {};
    }
    failure_code_ = kSchemaViolation;
    add(schema_findings(added, Severity::Error));
    return Error{ErrorCode::Refused, schema_summary(added, to)};
  }

  Runner& runner_;
  const LadderInput& input_;
  SchemaGuard schemas_;
  LadderResult out_;
  Bytes last_input_;
  std::string_view failure_code_ = "step-failed";
};

Result<void> complete_losses(const ViewPtr& input, const ViewPtr& output, StepCall& call,
                             const Path& version_path) {
  if (call.rung.step->knows_its_losses()) {
    return {};
  }
  NestedJson nested;
  std::vector<Path> declared = call.rung.drops;
  if (!version_path.empty()) {
    declared.push_back(version_path);
  }
  Drops drops(declared, nested, input->root());
  const Value result = call.provenance.result() ? call.provenance.result() : output->root();
  SAVE_TRY(losses, find_losses(input->root(), result, drops, {}, call.provenance));
  call.losses = std::move(losses);
  return {};
}

Result<LadderResult> Runner::run(const Ladder& ladder, const LadderInput& input) {
  return LadderRun(*this, input).run(ladder);
}

}  // namespace save
