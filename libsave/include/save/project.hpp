// The project file, savetool.json: a game's current versions, steps, diff rules and locations.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "save/export.hpp"
#include "save/result.hpp"
#include "save/version.hpp"

namespace save {

class Declarations;
struct ProjectData;

/// A step that is written in C++. The loss guard and the schemas check it like any other.
struct CodeStep {
  std::string package_id;  ///< "root" for the root's ladder.
  Version from;
  Version to;
  /// From the text of a payload, or of the whole root, to its new text. The version number is set
  /// afterwards. An exception fails the step like an Error. Several threads may call it at once.
  std::function<Result<std::string>(std::string_view)> migrate;
  std::vector<std::string> drops{};  ///< The paths of what it may lose.
};

/// Immutable: copies are cheap, and any number of threads may read one.
class SAVE_API Project {
 public:
  /// No project file: only the built-in steps, and no section has an owner.
  Project();

  /// `file` names the text in messages, and relative locations start from its folder.
  static Result<Project> parse(std::string_view text, const std::string& file = "savetool.json");
  /// Reads the file, with the scripts and schemas that it names. An error gives line and column.
  static Result<Project> load(const std::string& file);
  /// The nearest savetool.json in `directory` or above it, else Project().
  static Result<Project> find(const std::string& directory);

  /// A copy with one more step. The owner's current version rises to `to` if it was lower. Fails if
  /// another step starts from the same version.
  Result<Project> with(CodeStep step) const;

  /// The project file's path. Empty for Project().
  const std::string& file() const;
  /// Warnings about the file. Valid while any copy of the project lives.
  std::span<const std::string> warnings() const;
  /// The current version of each package.
  SaveSchemaVersionMap versions() const;

  /// The root's current version, if the project gives it one.
  const std::optional<Version>& root_version() const;
  /// The names of its locations, without the `@`.
  std::vector<std::string> location_names() const;

  /// For libsave's own use.
  explicit Project(ProjectData&& data);
  const ProjectData& data() const { return *data_; }
  const Declarations& declarations() const;

 private:
  std::shared_ptr<const ProjectData> data_;
};

}  // namespace save
