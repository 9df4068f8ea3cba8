// Sorts the samples of a draft by owner and by version.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "project/project_data.hpp"
#include "project/project_text.hpp"
#include "tree/shape/shape.hpp"

namespace save {

/// The root, a payload or a file of one sample.
struct OwnedSample {
  std::size_t save;  ///< The earlier saves come first.
  bool is_later;
  ViewPtr view;
  std::optional<Version> version{};  ///< The lowest version that has the same format.
  std::string section{};
};

/// The root or a package, with what the samples show of it.
struct DraftOwner {
  std::string title() const { return id.value_or("the root"); }
  /// Its samples' versions, in the order in which steps lead through them.
  std::vector<Version> versions() const;

  std::optional<std::string> id;  ///< None for the root.
  Package package{};              ///< As the project has it, with any version path that was found.
  std::vector<OwnedSample> samples{};
  bool can_hold_version = false;  ///< It is a plain root or a file.
  /// The keys that the project file needs before it can read these versions, with their JSON.
  std::vector<std::pair<std::string, std::string>> settings{};
};

/// The root comes first. `saves` are the earlier ones and then the later, from `first_later`.
/// The members that hold versions and sections are left out of `survey`.
Result<std::vector<DraftOwner>> owners_in(std::span<const Document> saves, std::size_t first_later,
                                          const ProjectData& project,
                                          const std::optional<Path>& version_path, Survey& survey);

/// Migrates a save as far as the project's finished steps reach, or else leaves it as it is.
Document after_finished_steps(const Document& save, const Project& project);

}  // namespace save
