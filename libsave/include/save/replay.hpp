// Replays stored saves through a project's steps and checks the results.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "save/bytes.hpp"
#include "save/diff.hpp"
#include "save/export.hpp"
#include "save/migrate.hpp"
#include "save/project.hpp"
#include "save/result.hpp"

namespace save {

/// How fixtures are read and judged.
struct ReplayOptions {
  bool strict = false;   ///< Fail a fixture that has no expectation beside it.
  std::string format{};  ///< As in ReadOptions.
  std::size_t max_size = kDefaultMaxSize;
  bool allow_exec = false;
  /// Write the expectations that are missing or wrong. Without it, nothing is written.
  bool bless = false;
  std::string password{};
};

/// An expectation that was written.
struct Blessing {
  std::string file;
  bool created = false;
  /// The diff from the old expectation, or from the fixture if there was none, to the new one.
  std::optional<SaveDiffReport> difference{};
  std::string detail{};
};

/// The outcome for one fixture.
struct FixtureReport {
  std::string file{};
  bool pinned = false;  ///< An expected result, a refusal or a trace lies beside it.
  std::optional<std::string> expected_refusal{};
  /// Why the fixture failed. None if it passed.
  std::optional<std::string> failure{};
  /// The diff from the expected result to the actual one, if they differ.
  std::optional<SaveDiffReport> difference{};
  MigrationReport migration{};
  std::vector<Blessing> blessed{};
  std::vector<Hint> hints{};        ///< For `failure`.
  std::optional<Document> saved{};  ///< The fixture itself, unless it is damaged.
};

/// Fixtures that share a project.
struct FixtureSet {
  Project project;
  std::vector<std::string> files;
};

/// What find_fixtures() found.
struct Fixtures {
  std::vector<FixtureSet> sets;      ///< One for each project that has fixtures.
  std::vector<std::string> orphans;  ///< Expectations whose fixture is gone.
  /// Saves of a kind that is a fixture only if it is named or has an expectation.
  std::vector<std::string> skipped{};
};

/// The saves in these files and folders, at any depth, in name order. They belong to `project`, or
/// with `own_projects` to the nearest savetool.json within those folders. Finding none, or one with
/// no project file, is an error.
SAVE_API Result<Fixtures> find_fixtures(const std::vector<std::string>& paths,
                                        const Project& project, bool own_projects = true);

/// A damaged fixture or expectation gives a report with a failure. An Error means that storage
/// failed, a limit was exceeded, or the project does not suit the format.
SAVE_API Result<FixtureReport> replay(const std::string& file, const Project& project,
                                      const ReplayOptions& options = {});

/// Calls `visit` with what replay() gives for each of the set's files, in order and on the caller's
/// thread. It uses up to `jobs` threads, but only one to bless. With many fixtures in a folder it
/// is far faster than replay(), which lists that folder for each.
SAVE_API void replay_each(
    const FixtureSet& set, const ReplayOptions& options, std::size_t jobs,
    const std::function<void(const std::string& file, Result<FixtureReport> report)>& visit);

/// One difference in shape, with all the fixtures that have it.
struct ShapeDrift {
  std::string owner;    ///< "root", a package's id, or the name of a file within a save.
  std::string path;     ///< With wildcards, as a step or `waive` takes it.
  std::string message;  ///< For people.
  std::vector<std::string> files{};
};

/// What check_shapes() found.
struct ShapeReport {
  std::vector<ShapeDrift> drifts{};
  std::vector<std::string> unpinned{};  ///< The files that would pin a shape, and do not exist.
  std::vector<std::string> blessed{};   ///< The files that were written.
  std::vector<ShapeDrift> unchecked{};  ///< Objects of a class that the shape does not have.
};

/// Compares each fixture with the shape that is pinned for its version, and each migrated one with
/// the current version's. `bless` pins the shapes that have no file yet, and changes no other.
SAVE_API Result<ShapeReport> check_shapes(std::span<const FixtureReport> fixtures,
                                          const Project& project, bool bless = false);

/// The text of a game's NAME.trace.json, against which replay() checks a project's steps.
SAVE_API std::string to_trace(std::span<const MigrationReplayResult> results);

/// A step that succeeded for no fixture, or an op that did nothing for any.
struct Unexercised {
  std::optional<std::string> package_id;  ///< None for the root.
  Version from_version;
  Version to_version;
  std::string op{};  ///< Such as "op 2 (remove hp)". Empty for a whole step.
};

/// Which of a project's steps and ops have been exercised by some migrations.
class SAVE_API Coverage {
 public:
  explicit Coverage(Project project) : project_(std::move(project)) {}

  /// Counts a migration that ran with this project.
  void add(const MigrationReport& migration);
  /// The steps and ops that no migration so far has exercised.
  std::vector<Unexercised> unexercised() const;

 private:
  Project project_;
  std::set<std::pair<const void*, std::size_t>> exercised_;
};

}  // namespace save
