#include "replay/trace.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/model.hpp"
#include "syntax/xml_reader.hpp"

namespace save {
namespace {

// One step, by the ladder that it belongs to.
struct Taken {
  std::string label() const {
    return fmt::format("the step of {} from version {} to {}", ladder, from, to);
  }

  std::string ladder;
  std::string from;
  std::string to;
  std::optional<Bytes> output;
};

Result<Value> field(Value object, std::string_view name) {
  if (const Value member = object.member(name)) {
    return member;
  }
  return fail(ErrorCode::Damaged, "{}: a MigrationReplayResult needs \"{}\" here",
              to_string(position_in(object.tree().text.view(), object.node().begin)), name);
}

Result<std::vector<Taken>> recorded_steps(Value trace) {
  if (!trace.is(Kind::Array)) {
    return fail(ErrorCode::Damaged, "a trace is a list of MigrationReplayResult");
  }
  std::vector<Taken> steps;
  for (const Value result : trace) {
    SAVE_TRY(list, field(result, "steps"));
    // Unity's JsonUtility writes a null string as "".
    const Value package = result.member("packageId");
    const bool of_root = !package.is(Kind::String) || package.body().empty();
    for (const Value step : list) {
      SAVE_TRY(from, field(step, "fromVersion"));
      SAVE_TRY(to, field(step, "toVersion"));
      SAVE_TRY(output, field(step, "outputPayload"));
      steps.push_back({of_root ? "the root" : package.text(), from.text(), to.text(), {}});
      const Value success = step.member("success");
      if (!output.is(Kind::Null) && (!success || success.json() != "false")) {
        steps.back().output = output.text();
      }
    }
  }
  return steps;
}

Result<std::optional<Mismatch>> compare_step(const Taken& recorded, const Taken& made) {
  if (recorded.output.has_value() != made.output.has_value()) {
    return std::optional(Mismatch{fmt::format("{} {}, but in the trace it does not", made.label(),
                                              made.output ? "succeeds" : "fails")});
  }
  if (!recorded.output || !made.output) {
    return std::optional<Mismatch>();
  }
  const char* format = is_xml(made.output->view()) ? "xml" : "json";
  SAVE_TRY(expected,
           Document::parse(*recorded.output, {"the output of " + recorded.label(), format}));
  SAVE_TRY(actual, Document::parse(*made.output, {made.label(), format}));
  SAVE_TRY(difference, diff(expected, actual));
  if (!difference.has_changes()) {
    return std::optional<Mismatch>();
  }
  return std::optional(
      Mismatch{made.label() + " gives another result than the trace", std::move(difference)});
}

}  // namespace

Result<std::optional<Mismatch>> check_trace(const Document& trace,
                                            std::span<const MigrationReplayResult> results) {
  SAVE_TRY(recorded, recorded_steps(trace.model().root->root()));
  for (const MigrationReplayResult& result : results) {
    for (const MigrationReplayStep& step : result.steps) {
      const Taken made{result.package_id.value_or("the root"), step.from_version.text(),
                       step.to_version.text(), step.output_payload};
      const auto same = std::ranges::find(recorded, made.label(), &Taken::label);
      if (same == recorded.end()) {
        return std::optional(Mismatch{made.label() + " ran, but is not in the trace"});
      }
      SAVE_TRY(mismatch, compare_step(*same, made));
      if (mismatch) {
        return std::move(mismatch);
      }
      recorded.erase(same);
    }
  }
  if (!recorded.empty()) {
    return std::optional(Mismatch{recorded.front().label() + " is in the trace, but did not run"});
  }
  return std::optional<Mismatch>();
}

}  // namespace save
