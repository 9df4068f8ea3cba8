#include <algorithm>

#include "project/project_data.hpp"
#include "save/replay.hpp"

namespace save {
namespace {

// This value takes the place of an op's index to mean the step as a whole.
constexpr std::size_t kWholeStep = ~std::size_t{0};

}  // namespace

void Coverage::add(const MigrationReport& migration) {
  const ProjectData& project = project_.data();
  for (const MigrationReplayResult& result : migration.results) {
    const Package* package =
        result.package_id ? project.package_of(*result.package_id) : &project.root;
    for (const MigrationReplayStep& step : result.steps) {
      const Rung* rung =
          package == nullptr ? nullptr : package->ladder.rung_from(step.from_version);
      if (rung == nullptr || rung->to != step.to_version || !step.success) {
        continue;
      }
      exercised_.emplace(rung, kWholeStep);
      for (std::size_t op = rung->step->op_names().size(); op-- > 0;) {
        if (std::ranges::count(step.idle_ops, op) == 0) {
          exercised_.emplace(rung, op);
        }
      }
    }
  }
}

std::vector<Unexercised> Coverage::unexercised() const {
  std::vector<Unexercised> all;
  const auto add_ladder = [&](const std::optional<std::string>& owner, const Ladder& ladder) {
    for (const Rung& rung : ladder.rungs) {
      if (!exercised_.contains({&rung, kWholeStep})) {
        all.push_back({owner, rung.from, rung.to});
        continue;
      }
      const std::vector<std::string> ops = rung.step->op_names();
      for (std::size_t op = 0; op < ops.size(); ++op) {
        if (!exercised_.contains({&rung, op})) {
          all.push_back({owner, rung.from, rung.to, ops[op]});
        }
      }
    }
  };
  add_ladder(std::nullopt, project_.data().root.ladder);
  for (const auto& [owner, package] : project_.data().packages) {
    add_ladder(owner, package.ladder);
  }
  return all;
}

}  // namespace save
