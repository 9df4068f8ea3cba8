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

// A later save has the new shape already, so any change to it is damage.
void check_untouched(const Document& save, const MigrationReport& report,
                     std::vector<TrialFailure>& failures) {
  for (const MigrationReplayResult& result : report.results) {
    for (const MigrationReplayStep& step : result.steps) {
      if (step.changes && !step.changes->empty()) {
        failures.push_back({result.package_id, step.from_version,
                            fmt::format("This step would also change {} in {}, which has no "
                                        "version to tell it from an older save. "
                                        "Have the game write the version first.",
                                        step.changes->front().path, save.name())});
      }
    }
  }
}

Result<std::optional<Document>> migrate_sample(const Document& save, const Project& project,
                                               bool is_later, std::vector<TrialFailure>& failures) {
  SAVE_TRY(report, migrate(save, project, {.step_changes = is_later, .checks = false}));
  if (report.document) {
    check_untouched(save, report, failures);
    return is_later ? std::nullopt : report.document;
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
                             : migrate_sample(save, project, is_later, trial.failures));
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
      std::string element;
      for (const OwnedValue& each : standard) {
        if (each.owner == result.owner) {
          roots.push_back({each.view->root()});
          element = each.element;
        }
      }
      shape->second = survey.of(std::move(roots), result.is_one_of_many);
      shape->second.element = element;
    }
    const auto add = [&](const std::string& place, const std::string& text, bool is_certain) {
      const std::string prefix = result.owner == "root" ? "" : result.owner + ": ";
      if (seen.insert(prefix + place).second) {
        trial.differences.push_back(prefix + text);
        if (is_certain) {
          trial.failures.push_back({result.package_id, {}, "After the ops, " + text + '.', true});
        }
      }
    };
    if (const std::string& element = shape->second.element;
        !element.empty() && element != result.element) {
      add("<>",
          fmt::format("the root element is <{}>, but in the newer saves it is <{}>, which needs an "
                      "exec step",
                      result.element, element),
          true);
    }
    for (const Departure& departure : departures_from(shape->second, result.view->root(), survey,
                                                      result.waived, result.is_one_of_many)) {
      // A member that only the older saves have may be optional, and loses nothing by staying.
      if (departure.kind != Departure::Kind::NewClass) {
        add(format_path(departure.path), describe(departure, "the shape of the newer saves"),
            departure.kind != Departure::Kind::Extra);
      }
    }
  }
  return trial;
}

}  // namespace save
