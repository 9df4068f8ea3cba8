// Splits a save into the parts that have their own version and shape: its root, payloads and files.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "project/project_data.hpp"
#include "tree/shape/shape.hpp"

namespace save {

struct OwnedValue {
  /// "root", a section's owner, or a file's path with a star for each run of digits.
  std::string owner;
  std::string target;  ///< The key of its ladder in MigrateOptions::targets.
  ViewPtr view;
  std::shared_ptr<const Ladder> ladder;
  std::optional<Version> format{};   ///< The lowest version with the same format as this value's.
  std::optional<Version> current{};  ///< The same for the current version.
  std::vector<Path> waived{};
  bool is_one_of_many = false;  ///< Its owner has many sections, which may be of several kinds.
  std::string element{};        ///< The name of its root element, if it has one.
  std::optional<std::string> package_id{};  ///< Whose steps apply to it. None for the root's.
};

/// It skips what cannot be read, and sections that the project does not know. The members that hold
/// versions and sections are left out of `survey`. The result refers to `project`.
Result<std::vector<OwnedValue>> owned_values(const Document& save, const Project& project,
                                             Survey& survey);

/// Leaves the value at `path` out of the survey and returns it. Returns an empty Value unless the
/// path has exactly one match.
Value omit_version(Survey& survey, const ViewPtr& root, PathView path);
void omit_sections(Survey& survey, const Model& model);

}  // namespace save
