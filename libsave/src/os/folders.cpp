#include "os/folders.hpp"

#include <utility>

#include "os/durable.hpp"
#include "os/system.hpp"

namespace save::os {

Result<void> walk_folder(const std::string& folder, const FolderVisitor& visit) {
  for (std::vector<std::string> waiting{""}; !waiting.empty();) {
    const std::string inner = std::move(waiting.back());
    waiting.pop_back();
    SAVE_TRY(entries, entries_of(join(folder, inner)));
    for (const FolderEntry& entry : entries) {
      const std::string path = join(inner, entry.name);
      SAVE_TRY(enters, visit(path, entry.type));
      if (enters && entry.type == FileType::Directory) {
        waiting.push_back(path);
      }
    }
  }
  return {};
}

StagedFolder::StagedFolder(std::string path, std::string destination)
    : path_(std::move(path)), destination_(std::move(destination)) {}

StagedFolder::~StagedFolder() {
  // If this fails, the next write or wipe deletes the folder.
  [[maybe_unused]] const Result<void> removed = remove_folder(path_);
  remove_directory_if_empty(parent_of(path_));
}

Result<void> StagedFolder::start() {
  SAVE_CHECK(make_directories(parent_of(path_)));
  SAVE_CHECK(remove_folder(path_));
  SAVE_CHECK(make_folder(path_, destination_, path_));
  folders_ = {""};
  return {};
}

Result<void> StagedFolder::add_folders_above(const std::string& path) {
  if (path.substr(0, path.rfind('/') + 1) == folders_.back()) {
    return {};
  }
  for (std::size_t slash = path.find('/'); slash != std::string::npos;
       slash = path.find('/', slash + 1)) {
    const std::string folder = path.substr(0, slash + 1);
    if (folders_.back().starts_with(folder)) {
      continue;
    }
    const std::string counterpart = join(destination_, folder);
    SAVE_TRY(is_new, make_folder(join(path_, folder), counterpart, counterpart));
    if (is_new) {
      folders_.push_back(folder);
    }
  }
  return {};
}

Result<void> StagedFolder::add(const std::string& path, std::string_view bytes) {
  SAVE_CHECK(add_folders_above(path));
  if (path.ends_with('/')) {
    return {};
  }
  const std::string counterpart = join(destination_, path);
  const bool has_model = has_type(counterpart, FileType::Regular);
  SAVE_TRY(file, create_file(join(path_, path), has_model ? counterpart : "", counterpart));
  written_.push_back(path);
  return write_all(file.get(), bytes, counterpart);
}

Result<void> StagedFolder::keep(const std::string& path) {
  SAVE_CHECK(add_folders_above(path));
  const std::string from = join(destination_, path);
  const std::string to = join(path_, path);
  if (hard_link(from, to)) {
    return {};
  }
  if (is_link(from)) {
    return copy_file(from, to);
  }
  SAVE_TRY(type, file_type(from));
  if (type != FileType::Directory) {
    written_.push_back(path);
    return copy_file(from, to);
  }
  SAVE_CHECK(add_folders_above(path + '/'));
  SAVE_TRY(names, list_directory(from));
  for (const std::string& name : names) {
    SAVE_CHECK(keep(join(path, name)));
  }
  return {};
}

}  // namespace save::os
