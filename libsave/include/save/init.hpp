// A first project file, and its steps, from sample saves.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "save/document.hpp"
#include "save/export.hpp"
#include "save/project.hpp"
#include "save/result.hpp"

namespace save {

/// A project file that has not been written anywhere.
struct ProjectDraft {
  std::string text;                     ///< Project::parse() reads it.
  std::vector<std::string> notes;       ///< For people: what was found, and what was guessed.
  std::map<std::size_t, Hint> hints{};  ///< By the index of the note that each is for.
};

/// The highest version seen is treated as the current one, with a `todo` step for each gap below
/// it. Schema hashes have no order, so the last sample's hash is taken. `version_path` is for plain
/// JSON and XML saves; without it, a member that is named like a version is looked for.
SAVE_API Result<ProjectDraft> draft_project(std::span<const Document> samples,
                                            const std::optional<std::string>& version_path = {});

/// One op of a drafted step.
struct DraftedOp {
  std::string json;
  std::string summary;        ///< For people, such as "rename items[*].qty to count".
  std::string evidence;       ///< For people.
  bool is_candidate = false;  ///< It is one answer to a todo, and is written as a comment.
};

/// One step that draft_steps() added.
struct DraftedStep {
  std::optional<std::string> package_id;  ///< None for the root.
  Version from_version;
  Version to_version;
  std::vector<DraftedOp> ops{};
  std::vector<std::string>
      todo{};  ///< What the samples leave open. The step fails while it has any.
};

/// What draft_steps() made.
struct StepsDraft {
  ProjectDraft project;
  std::vector<DraftedStep> steps{};
  /// For people: how the samples still differ in shape after the ops have run on them.
  std::vector<std::string> differences{};
};

/// Compares the shapes of saves from two releases, and drafts the steps between their versions.
/// They are added to the text of `base`'s file, which keeps its comments and layout. No drafted op
/// loses data. `version_path` is as for draft_project(), but the saves need not have it yet.
SAVE_API Result<StepsDraft> draft_steps(std::span<const Document> earlier,
                                        std::span<const Document> later, const Project& base = {},
                                        const std::optional<std::string>& version_path = {});

}  // namespace save
