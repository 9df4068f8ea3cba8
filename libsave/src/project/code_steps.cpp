// Adds steps that are written in C++ to a project's ladders.
#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "project/project_data.hpp"
#include "project/steps/text_step.hpp"
#include "save/project.hpp"

namespace save {

Result<Project> Project::with(CodeStep step) const {
  const std::string name = fmt::format("the step of {} from version {} to {}", step.package_id,
                                       step.from.text(), step.to.text());
  if (step.package_id.empty() || !step.migrate) {
    return fail(ErrorCode::Usage, "a step needs a function, and a package id or \"root\"");
  }
  ProjectData data = *data_;
  Ladder& ladder = (step.package_id == "root" ? data.root : data.packages[step.package_id]).ladder;
  for (Version* end : {&step.from, &step.to}) {
    const Result<Version> placed = ladder.place(*end);
    if (!placed) {
      return fail(ErrorCode::Usage, "{}: {}", name, placed.error().message);
    }
    *end = *placed;
  }
  const bool ordered = !step.from.is_hash() && !step.to.is_hash();
  if (step.to == step.from || (ordered && step.to < step.from)) {
    return fail(ErrorCode::Usage, "{}: a step must lead to a later version", name);
  }
  Rung rung{step.from, step.to, make_code_step(std::move(step.migrate))};
  for (const std::string& text : step.drops) {
    const Result<Path> path = parse_path(text);
    if (!path || path->empty()) {
      return fail(ErrorCode::Usage, "{}: drops: {}", name,
                  path ? "a path is empty; ** allows any loss" : path.error().message);
    }
    rung.drops.push_back(*path);
  }
  if (ladder.rung_from(step.from) != nullptr) {
    return fail(ErrorCode::Project, "{}: another step starts from that version already", name);
  }
  if (!ladder.version || (ordered ? *ladder.version < step.to : *ladder.version == step.from)) {
    // The versions that shared the current format now share this step.
    if (ladder.newest && ladder.is_current(step.from)) {
      rung.from = *ladder.version;
      rung.last = std::min(*ladder.newest, step.to);
    }
    if (ladder.newest < step.to) {
      ladder.newest.reset();
    }
    ladder.version = step.to;
  }
  ladder.rungs.push_back(std::move(rung));
  return Project(std::move(data));
}

}  // namespace save
