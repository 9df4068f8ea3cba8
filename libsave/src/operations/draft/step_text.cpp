#include "operations/draft/step_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "project/steps/root_version.hpp"
#include "save/text.hpp"

namespace save {
namespace {

// Candidates are written as comments. Each ends in a comma, so that it is valid once uncommented.
std::string ops_text(const std::vector<DraftedOp>& ops) {
  std::string text = "[";
  for (const DraftedOp& op : ops) {
    text += op.is_candidate
                ? fmt::format("\n  // Candidate: {}.\n  // {},", printable(op.evidence), op.json)
                : fmt::format("\n  // Evidence: {}.\n  {}{}", printable(op.evidence), op.json,
                              &op == &ops.back() ? "" : ",");
  }
  return text + (ops.empty() ? "]" : "\n]");
}

std::string step_text(const DraftedStep& step, const Ladder& ladder, bool with_todo) {
  const bool is_range = ladder.newest && ladder.is_current(step.from_version);
  const std::string versions = fmt::format(
      R"("from": {}, "to": {})",
      is_range
          ? fmt::format("[{}, {}]", version_json(*ladder.version), version_json(*ladder.newest))
          : version_json(step.from_version),
      version_json(step.to_version));
  std::vector<std::string> members{versions};
  if (with_todo && !step.todo.empty()) {
    std::vector<std::string> questions(step.todo.size());
    std::ranges::transform(step.todo, questions.begin(), quote_visibly);
    members.push_back("\"todo\": " + json_block(questions, "[]"));
  } else if (step.ops.empty()) {
    return "{ " + versions + R"(, "ops": [] })";
  }
  members.push_back("\"ops\": " + ops_text(step.ops));
  return json_block(members);
}

}  // namespace

Result<void> write_owner(ProjectText& text, const DraftOwner& owner,
                         const std::vector<DraftedStep>& steps, bool with_todo) {
  const Ladder& ladder = owner.package.ladder;
  if (steps.empty() && owner.versions().empty()) {
    return {};
  }
  const Version newest = steps.empty() ? owner.versions().back() : steps.back().to_version;
  const bool rises = newest.is_hash()
                         ? !steps.empty()
                         : newest > ladder.newest.value_or(ladder.version.value_or(newest));
  if (!ladder.version || rises) {
    SAVE_CHECK(text.set({"version"}, version_json(newest)));
  }
  for (const auto& [key, json] : owner.settings) {
    SAVE_CHECK(text.set({key}, json));
  }
  // The project's own steps come last in the ladder, after any that the format has built in.
  SAVE_TRY(written, text.count({"steps"}));
  for (std::size_t i = written; i-- > 0;) {
    const Rung& rung = ladder.rungs[ladder.rungs.size() - written + i];
    if (rung.is_placeholder && std::ranges::any_of(steps, [&](const DraftedStep& step) {
          return rung.from == step.from_version ||
                 (rung.from > step.from_version && rung.from < step.to_version);
        })) {
      SAVE_CHECK(text.remove({"steps"}, i));
    }
  }
  for (const DraftedStep& step : steps) {
    SAVE_CHECK(text.append({"steps"}, step_text(step, ladder, with_todo)));
  }
  return {};
}

}  // namespace save
