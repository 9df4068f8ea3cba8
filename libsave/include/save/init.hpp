// A first project file, from sample saves.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "save/document.hpp"
#include "save/export.hpp"
#include "save/result.hpp"

namespace save {

/// A project file that has not been written anywhere.
struct ProjectDraft {
  std::string text;                     ///< Project::parse() reads it.
  std::vector<std::string> notes;       ///< For people: what was found, and what was guessed.
  std::map<std::size_t, Hint> hints{};  ///< By the index of the note that each is for.
};

/// The highest version seen is taken for the current one, with a `todo` step for each gap below it.
/// Schema hashes have no order, so the last sample's hash is taken. `version_path` is for
/// plain JSON and XML saves; without it, a member that is named like a version is looked for.
SAVE_API Result<ProjectDraft> draft_project(std::span<const Document> samples,
                                            const std::optional<std::string>& version_path = {});

}  // namespace save
