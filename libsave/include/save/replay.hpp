// Replays stored saves through a project's steps and checks the results. Nothing is written.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "save/bytes.hpp"
#include "save/diff.hpp"
#include "save/export.hpp"
#include "save/migrate.hpp"
#include "save/project.hpp"
#include "save/result.hpp"

namespace save {

struct ReplayOptions {
  bool strict = false;   ///< Fail a fixture that has no expectation beside it.
  std::string format{};  ///< As in ReadOptions.
  std::size_t max_size = kDefaultMaxSize;
};

struct FixtureReport {
  std::string file{};
  bool pinned = false;  ///< An expected result, a refusal or a trace lies beside it.
  std::optional<std::string> expected_refusal{};
  /// Why the fixture failed. None if it passed.
  std::optional<std::string> failure{};
  /// From what was expected to what the steps made, where that is the failure.
  std::optional<SaveDiffReport> difference{};
  MigrationReport migration{};
};

struct Fixtures {
  std::vector<std::string> files;
  std::vector<std::string> orphans;  ///< Expectations whose fixture is gone.
};

/// The saves in these files and folders, at any depth, in name order. Finding none is an error.
SAVE_API Result<Fixtures> find_fixtures(const std::vector<std::string>& paths);

/// A damaged fixture or expectation is a failed report. An Error means that storage failed, a
/// limit was passed, or the project does not fit.
SAVE_API Result<FixtureReport> replay(const std::string& file, const Project& project,
                                      const ReplayOptions& options = {});

}  // namespace save
