#include "operations/migrate/file_versions.hpp"

#include "base/error.hpp"
#include "project/steps/root_version.hpp"

namespace save {

Result<std::optional<VersionedFile>> versioned_file(const Model& model, std::size_t index,
                                                    const ProjectData& project) {
  const std::string& id = model.sections[index].id;
  SAVE_TRY(keyed, project.ladder_of_file(id));
  if (!keyed) {
    return std::optional<VersionedFile>();
  }
  const Package& package = *keyed->package;
  if (!package.version_path) {
    return fail(
        ErrorCode::Project,
        "{} gives \"{}\" a version, but no \"versionPath\" that says where a file has its own",
        project.file, *keyed->key);
  }
  const Result<Document> file = model.file(index);
  if (!file) {
    const bool is_carried = file.error().code == ErrorCode::Unavailable && *keyed->key != id;
    return is_carried ? Result(std::optional<VersionedFile>()) : file.error();
  }
  const Result<Version> version = read_root_version(file->model().root, *package.version_path,
                                                    package.unversioned, package.ladder.order);
  if (!version) {
    Error error = version.error();
    if (error.code == ErrorCode::NotFound) {
      error.message +=
          ". If early files had no version, set \"unversioned\" to the version that they count as";
    }
    return error;
  }
  return std::optional(VersionedFile{*file, *version});
}

}  // namespace save
