// The project file, savetool.json: a game's current versions, steps, diff rules and locations.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "save/export.hpp"
#include "save/result.hpp"
#include "save/version.hpp"

namespace save {

struct ProjectData;

/// Immutable: copies are cheap, and any number of threads may read one.
class SAVE_API Project {
 public:
  /// No project file: only the built-in steps, and no section has an owner.
  Project();

  /// `file` names the text in messages, and relative locations start from its folder.
  static Result<Project> parse(std::string_view text, const std::string& file = "savetool.json");
  static Result<Project> load(const std::string& file);
  /// The nearest savetool.json in `directory` or above it, else Project().
  static Result<Project> find(const std::string& directory);

  /// Empty for Project().
  const std::string& file() const;
  std::span<const std::string> warnings() const;
  /// The current version of each package.
  SaveSchemaVersionMap versions() const;

  /// For libsave's own use.
  const ProjectData& data() const { return *data_; }

 private:
  std::shared_ptr<const ProjectData> data_;
};

}  // namespace save
