// Typed access to the project file's tree. Each error names the file, line and column.
//
// The file is read with libsave's own parser and not with nlohmann_json, because a number in a
// step's `value` must reach the save with exactly the digits that were written.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/version_order.hpp"
#include "save/project.hpp"
#include "save/result.hpp"
#include "save/version.hpp"
#include "tree/value/path.hpp"
#include "tree/value/tree.hpp"

namespace save {

/// The files of a project that is not on disk, by os::normal_path().
using ProjectFiles = std::map<std::string, Bytes>;
/// Project::parse(). With `files`, the scripts and schemas come only from there.
Result<Project> parse_project(std::string_view text, const std::string& file,
                              const ProjectFiles* files);

class Config {
 public:
  /// Accepts `//` and `/* */` comments, and a comma after the last member or item. They become
  /// spaces, so that each offset in the tree is also one in `text` as UTF-8.
  static Result<Config> parse(std::string_view text, const std::string& file);

  const std::shared_ptr<const Tree>& tree() const { return tree_; }
  const std::string& file() const { return file_; }
  const std::vector<std::string>& warnings() const { return warnings_; }

  Error error(Value at, std::string_view problem) const;
  void warn(Value at, std::string_view problem);

  Result<void> expect(Value value, Kind kind) const;
  /// Fails unless the value is an object in which no name is repeated.
  Result<void> expect_map(Value value) const;
  /// The same as expect_map(), and every name must be in `known`.
  Result<void> expect_object(Value value, const std::vector<std::string>& known) const;
  Result<Value> required(Value object, std::string_view name) const;
  /// The members of the map, or items of the list, called `name`. None if it is absent.
  Result<std::vector<Value>> children(Value object, std::string_view name, Kind kind) const;

  Result<std::string> text(Value value) const;
  Result<bool> flag(Value object, std::string_view name) const;
  Result<Version> version(Value value, const VersionOrder& order = {}) const;
  Result<Path> path(Value value) const;
  /// The path that a member's name spells.
  Result<Path> name_as_path(Value member) const;
  /// The list of paths called `name`. None if it is absent.
  Result<std::vector<Path>> paths(Value object, std::string_view name) const;

  /// The path of the file that `value` names, from this file's folder.
  Result<std::string> file_name(Value value) const;

  struct NamedFile {
    std::string path;
    Bytes bytes;
  };
  /// Reads the file that `value` names, from this file's folder.
  Result<NamedFile> named_file(Value value);
  void read_files_from(const ProjectFiles* files) { files_ = files; }
  const std::vector<std::string>& named_files() const { return named_files_; }

 private:
  Config(std::shared_ptr<const Tree> tree, std::string file);

  std::shared_ptr<const Tree> tree_;
  std::string file_;
  std::vector<std::string> warnings_;
  std::vector<std::string> named_files_;
  const ProjectFiles* files_ = nullptr;
};

}  // namespace save
