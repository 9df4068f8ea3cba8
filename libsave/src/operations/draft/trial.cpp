#include "operations/draft/trial.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/error.hpp"
#include "operations/owned_values.hpp"
#include "save/migrate.hpp"
#include "tree/shape/departures.hpp"

namespace save {
namespace {

Result<std::optional<Document>> migrate_sample(const Document& save, const Project& project,
                                               std::vector<TrialFailure>& failures) {
  SAVE_TRY(report, migrate(save, project, {.checks = false}));
  if (report.document) {
    return report.document;
  }
  const auto failed = std::ranges::find(report.results, false, &MigrationReplayResult::success);
  const bool has_step = failed != report.results.end();
  const std::string why = has_step ? *failed->error_message : first_error(report.findings)->message;
  if (failures.empty() || !failures.back().message.ends_with(why)) {
    failures.push_back({has_step ? failed->package_id : std::nullopt,
                        has_step ? std::optional(failed->end_version) : std::nullopt,
                        fmt::format("On {}, {}", save.name(), why)});
  }
  return std::optional<Document>();
}

}  // namespace

Result<Trial> try_draft(std::span<const Document> earlier, std::span<const Document> later,
                        const Project& project, bool runs_on_later) {
  Trial trial;
  Survey survey(Survey::Purpose::Check);
  std::vector<Document> kept;
  std::vector<OwnedValue> standard;
  std::vector<OwnedValue> results;
  for (const bool is_later : {true, false}) {
    for (const Document& save : is_later ? later : earlier) {
      if (is_later) {
        SAVE_TRY(values, owned_values(save, project, survey));
        std::ranges::copy_if(values, std::back_inserter(standard), [&](const OwnedValue& each) {
          return runs_on_later || !each.format || each.format == each.current ||
                 each.ladder->rung_from(*each.format) == nullptr || later.size() == 1;
        });
      }
      SAVE_TRY(migrated, is_later && !runs_on_later
                             ? std::optional<Document>()
                             : migrate_sample(save, project, trial.failures));
      if (migrated) {
        SAVE_TRY(values, owned_values(kept.emplace_back(*migrated), project, survey));
        results.insert(results.end(), values.begin(), values.end());
      }
    }
  }
  std::map<std::string, Shape> shapes;
  std::set<std::string> seen;
  for (const OwnedValue& result : results) {
    const auto [shape, fresh] = shapes.try_emplace(result.owner);
    if (fresh) {
      std::vector<SeenValue> roots;
      for (const OwnedValue& each : standard) {
        if (each.owner == result.owner) {
          roots.push_back({each.view->root()});
        }
      }
      shape->second = survey.of(std::move(roots), result.is_one_of_many);
    }
    for (const Departure& departure : departures_from(shape->second, result.view->root(), survey,
                                                      result.waived, result.is_one_of_many)) {
      const std::string prefix = result.owner == "root" ? "" : result.owner + ": ";
      if (seen.insert(prefix + format_path(departure.path)).second) {
        trial.differences.push_back(prefix + describe(departure, "the shape of the newer saves"));
      }
    }
  }
  return trial;
}

}  // namespace save
