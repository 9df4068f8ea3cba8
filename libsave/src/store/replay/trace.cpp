#include "store/replay/trace.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <deque>
#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "formats/table.hpp"
#include "project/steps/root_version.hpp"
#include "save/replay.hpp"

namespace save {
namespace {

// One step that ran or was recorded, with the name of its ladder.
struct TracedStep {
  std::string label() const {
    return fmt::format("the step of {} from version {} to {}", ladder, from, to);
  }

  std::string ladder;
  std::string from;
  std::string to;
  std::optional<Bytes> output{};
  std::optional<Bytes> input{};
  std::string error{};
};

constexpr std::string_view kOwnMark = R"("recordedBy": "savetool", )";

// A game writes a hash as a number, and 2.0 for 2.
bool same_version(const std::string& a, const std::string& b) {
  const auto first = Version::parse(a);
  const auto second = Version::parse(b);
  return first && second ? *first == *second : a == b;
}

Result<Value> field(Value object, std::string_view name) {
  if (const Value member = object.member(name)) {
    return member;
  }
  return fail(ErrorCode::Damaged, "{}: a MigrationReplayResult needs \"{}\" here",
              to_string(position_in(object.tree().text.view(), object.node().begin)), name);
}

Result<std::vector<TracedStep>> recorded_steps(Value trace) {
  if (!trace.is(Kind::Array)) {
    return fail(ErrorCode::Damaged, "a trace is a list of MigrationReplayResult");
  }
  std::vector<TracedStep> steps;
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
      if (const Value input = step.member("inputPayload"); input.is(Kind::String)) {
        steps.back().input = input.text();
      }
      const Value success = step.member("success");
      if (!output.is(Kind::Null) && (!success || success.json() != "false")) {
        steps.back().output = output.text();
      }
    }
  }
  return steps;
}

Result<SaveDiffReport> compare_payloads(const Bytes& recorded, const Bytes& made,
                                        const std::string& what) {
  const std::string format(syntax_of_text(made.view()).format.id);
  SAVE_TRY(expected, Document::parse(recorded, {what, format}));
  SAVE_TRY(actual, Document::parse(made, {what, format}));
  return diff(expected, actual);
}

Result<std::optional<Mismatch>> compare_step(const TracedStep& recorded, const TracedStep& made) {
  if (recorded.output.has_value() != made.output.has_value()) {
    return std::optional(Mismatch{made.output
                                      ? made.label() + " succeeds, but in the trace it fails"
                                      : made.ladder + ": " + made.error});
  }
  if (!recorded.output || !made.output) {
    return std::optional<Mismatch>();
  }
  SAVE_TRY(difference,
           compare_payloads(*recorded.output, *made.output, "the output of " + made.label()));
  if (!difference.has_changes()) {
    return std::optional<Mismatch>();
  }
  if (recorded.input && made.input && !recorded.input->empty()) {
    auto inputs = compare_payloads(*recorded.input, *made.input, made.label());
    if (inputs && inputs->has_changes()) {
      return std::optional(
          Mismatch{"the trace is of another save: " + made.label() + " starts from other data",
                   std::move(*inputs)});
    }
  }
  return std::optional(
      Mismatch{made.label() + " gives another result than the trace", std::move(difference)});
}

std::string trace_text(std::span<const MigrationReplayResult> results, bool blessed) {
  std::string text = "[";
  for (const MigrationReplayResult& result : results) {
    text += fmt::format(
        R"({}
  {{ "packageId": {}, "startVersion": {}, "endVersion": {},
    "success": {}, "errorMessage": {}, {}"steps": [)",
        &result == results.data() ? "" : ",",
        result.package_id ? quote(*result.package_id) : "null", version_json(result.start_version),
        version_json(result.end_version), result.success,
        result.error_message ? quote(*result.error_message) : "null", blessed ? kOwnMark : "");
    for (const MigrationReplayStep& step : result.steps) {
      text += fmt::format(R"({}
    {{ "fromVersion": {}, "toVersion": {}, "success": {}, "durationMs": {:.3g},
      "inputPayload": {},
      "outputPayload": {} }})",
                          &step == result.steps.data() ? "" : ",", version_json(step.from_version),
                          version_json(step.to_version), step.success,
                          blessed ? 0 : step.duration_ms, quote(step.input_payload.view()),
                          step.output_payload ? quote(step.output_payload->view()) : "null");
    }
    text += " ] }";
  }
  return text + (results.empty() ? "]\n" : "\n]\n");
}

}  // namespace

Result<std::optional<Mismatch>> check_trace(const Document& trace,
                                            std::span<const MigrationReplayResult> results) {
  SAVE_TRY(steps, recorded_steps(trace.model().root->root()));
  std::deque<TracedStep> recorded(steps.begin(), steps.end());
  for (const MigrationReplayResult& result : results) {
    for (const MigrationReplayStep& step : result.steps) {
      const TracedStep made{result.package_id.value_or("the root"),
                            step.from_version.text(),
                            step.to_version.text(),
                            step.output_payload,
                            step.input_payload,
                            result.error_message.value_or("")};
      const auto same = std::ranges::find_if(recorded, [&](const TracedStep& each) {
        return each.ladder == made.ladder && same_version(each.from, made.from) &&
               same_version(each.to, made.to);
      });
      if (same == recorded.end()) {
        return std::optional(Mismatch{made.output ? made.label() + " ran, but is not in the trace"
                                                  : made.ladder + ": " + made.error});
      }
      SAVE_TRY(mismatch, compare_step(*same, made));
      if (mismatch) {
        if (mismatch->difference) {
          mismatch->difference->entries.front().section =
              result.section.empty() ? std::nullopt : std::optional(result.section);
          mismatch->difference->entries.front().path =
              result.section.empty() ? "root" : "section:" + result.section;
        }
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

std::string write_trace(std::span<const MigrationReplayResult> results) {
  return trace_text(results, true);
}

std::string to_trace(std::span<const MigrationReplayResult> results) {
  return trace_text(results, false);
}

bool is_own_trace(std::string_view text) {
  return trimmed(text) == "[]" || text.find(R"("recordedBy")") != std::string_view::npos;
}

}  // namespace save
