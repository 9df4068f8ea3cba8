#include "save/project.hpp"

#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "project/config.hpp"
#include "project/project_data.hpp"

namespace save {

Project::Project() : Project(ProjectData()) {}

Project::Project(ProjectData&& data)
    : data_(std::make_shared<const ProjectData>(std::move(data))) {}

const Declarations& Project::declarations() const {
  return *data_;
}

Result<Project> Project::parse(std::string_view text, const std::string& file) {
  return parse_project(text, file, nullptr);
}

Result<Project> Project::load(const std::string& file) {
  SAVE_TRY(text, os::read_file(file, kDefaultMaxSize));
  if (!text) {
    return fail(ErrorCode::NotFound, "{}: no such project file", file);
  }
  return parse(text->view(), file);
}

Result<Project> Project::find(const std::string& directory) {
  SAVE_TRY(type, os::file_type(directory));
  if (type == os::FileType::Missing) {
    return fail(ErrorCode::Io, "{}: No such file or directory", directory);
  }
  SAVE_TRY(real, os::real_path(directory));
  // The search goes up by appending "..", so that messages show a path that the user recognises.
  for (std::string shown = directory;; shown = os::join(shown, ".."), real = os::parent_of(real)) {
    if (const std::string found = os::join(real, "savetool.json");
        !os::file_identity(found).empty() || os::is_link(found)) {
      // Windows does not follow a link before it goes up from it.
      const std::string file = os::join(shown, "savetool.json");
      return load(os::file_identity(file) != os::file_identity(found) ? found
                  : file.starts_with("./")                            ? file.substr(2)
                                                                      : file);
    }
    if (os::parent_of(real) == real) {
      return Project();
    }
  }
}

const std::string& Project::file() const {
  return data_->file;
}

std::span<const std::string> Project::warnings() const {
  return data_->warnings;
}

const std::optional<Version>& Project::root_version() const {
  return data_->root.ladder.version;
}

std::vector<std::string> Project::location_names() const {
  return keys_of(data_->locations);
}

SaveSchemaVersionMap Project::versions() const {
  SaveSchemaVersionMap map;
  for (const auto& [owner, package] : data_->packages) {
    if (package.ladder.version) {
      map.set_version(owner, *package.ladder.version);
    }
  }
  return map;
}

}  // namespace save
