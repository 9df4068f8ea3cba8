#include "backends/file/tree_folder.hpp"

#include <algorithm>
#include <utility>

#include "backends/file/slot_files.hpp"
#include "formats/archives/limits.hpp"
#include "os/durable.hpp"
#include "os/folders.hpp"
#include "os/storage_errors.hpp"

namespace save {
namespace {

// Lists everything first, so that a link or too many files are refused before any is read.
Result<FolderState> read_folder(const std::string& folder, std::size_t max_size) {
  FolderState state;
  SAVE_TRY(type, os::file_type(folder));
  if (type == os::FileType::Missing) {
    return state;
  }
  EntryCounter counter;
  SAVE_CHECK(os::walk_folder(folder, [&](const std::string& path, os::FileType kind) {
    const std::string name = os::name_of(path);
    if (!os::is_pending_name(name)) {
      state.files.erase(os::parent_of(path) + '/');
    }
    if (is_outside_save(name)) {
      if (!os::is_pending_name(name)) {
        state.left_out.push_back(path);
      }
      return Result<bool>(false);
    }
    const bool is_folder = kind == os::FileType::Directory;
    Result<void> allowed = counter.add(is_folder);
    allowed = allowed ? check_stays_inside(path) : allowed;
    if (kind == os::FileType::Other) {
      allowed = fail(ErrorCode::Damaged,
                     "{} is a link or a device, and a save holds only files and folders", path);
    }
    state.files.try_emplace(is_folder ? path + '/' : path);
    return allowed ? Result<bool>(true) : allowed.error();
  }));
  std::size_t room = max_size;
  for (auto& [path, content] : state.files) {
    if (path.ends_with('/')) {
      continue;
    }
    const Result<std::optional<Bytes>> read = os::read_file(os::join(folder, path), room);
    if (!read || !*read) {
      return read                                    ? within(path, conflict())
             : read.error().code == ErrorCode::Limit ? too_large(max_size)
                                                     : read.error();
    }
    // A copy, since the buffer of even a tiny file takes a page.
    content = std::string((*read)->view());
    room -= content.size();
  }
  return state;
}

}  // namespace

TreeFolder::TreeFolder(std::string location, std::string folder, std::size_t max_size)
    : location_(std::move(location)),
      folder_(std::move(folder)),
      staging_(own_folder(folder_) + "next"),
      max_size_(max_size) {}

Result<FolderState> TreeFolder::read_state(const std::string& folder) const {
  Result<FolderState> state = read_folder(folder, max_size_);
  return state ? std::move(state) : within(location_, state.error());
}

Result<void> TreeFolder::change(const FolderState& now, const FileMap& next,
                                const Action& prepare) const {
  const auto [was, is] = std::ranges::mismatch(now.files, next);
  const bool changes_one_file =
      was != now.files.end() && is != next.end() && was->first == is->first &&
      std::equal(std::next(was), now.files.end(), std::next(is), next.end());
  return changes_one_file ? replace_file(now, *is, prepare) : replace_folder(now, next, prepare);
}

Result<void> TreeFolder::recover() const {
  return os::StagedFolder::recover(staging_, folder_);
}

Result<void> TreeFolder::check_not_in_use() const {
  if (const auto here = os::real_path("."); here && (*here + '/').starts_with(folder_ + '/')) {
    return fail(ErrorCode::Refused,
                "{}: this replaces the whole folder, which the working directory is in; run it "
                "from outside the folder",
                location_);
  }
  return {};
}

// Swapping the folder would bypass the permissions of the files in it, so they are checked here.
Result<void> TreeFolder::check_changeable(const FileMap& now, const FileMap& next) const {
  for (const auto& [from, to] : {std::pair(&now, &next), std::pair(&next, &now)}) {
    for (const auto& [path, content] : *from) {
      if (const auto other = to->find(path); other == to->end() || other->second != content) {
        SAVE_CHECK(from == &now ? os::check_writable(os::join(folder_, path)) : Result<void>());
        SAVE_CHECK(check_folder_writable(path));
      }
    }
  }
  return {};
}

Result<void> TreeFolder::check_folder_writable(const std::string& path) const {
  const std::string folder = os::parent_of(os::join(folder_, path));
  const Result<os::FileType> type = os::file_type(folder);
  return type && *type == os::FileType::Directory ? os::check_writable(folder) : Result<void>();
}

Result<void> TreeFolder::replace_folder(const FolderState& now, const FileMap& next,
                                        const Action& prepare) const {
  SAVE_CHECK(check_not_in_use());
  SAVE_CHECK(check_changeable(now.files, next));
  os::StagedFolder staged(staging_, folder_);
  SAVE_CHECK(staged.start());
  for (const auto& [path, content] : next) {
    const auto old = path.ends_with('/') ? now.files.end() : now.files.find(path);
    SAVE_CHECK(old != now.files.end() && old->second == content ? staged.keep(path)
                                                                : staged.add(path, content.view()));
  }
  for (const std::string& path : now.left_out) {
    SAVE_CHECK(staged.keep(path));
  }
  SAVE_CHECK(staged.finish());
  SAVE_TRY(built, read_state(staging_));
  SAVE_CHECK(built.files == next ? prepare() : cannot_hold(now.files));
  SAVE_CHECK(check_holds(folder_, now.files));
  SAVE_TRY(names, os::list_directory(folder_));
  if (names.empty()) {
    SAVE_CHECK(staged.create());
  } else {
    SAVE_CHECK(staged.exchange());
    // A game takes no lock, and may have saved since the last check.
    if (const Result<void> untouched = check_holds(staging_, now.files); !untouched) {
      return with_storage(untouched,
                          staged.exchange() ? StorageState::Unchanged : StorageState::Changed);
    }
  }
  return os::sync_directory(os::parent_of(folder_));
}

Result<void> TreeFolder::check_holds(const std::string& folder, const FileMap& files) const {
  SAVE_TRY(state, read_state(folder));
  return state.files == files ? Result<void>() : within(location_, conflict());
}

// Returns the error for a staged folder that does not hold what was written. That is a Conflict if
// the game wrote to a file that is hard-linked into both folders.
Result<void> TreeFolder::cannot_hold(const FileMap& before) const {
  SAVE_CHECK(check_holds(folder_, before));
  return fail(ErrorCode::Refused,
              "{}: the folder cannot hold these files under their own names, so it was left alone",
              location_);
}

Result<void> TreeFolder::replace_file(const FolderState& now, const FileMap::value_type& file,
                                      const Action& prepare) const {
  const std::string path = os::join(folder_, file.first);
  SAVE_CHECK(os::check_writable(path));
  SAVE_TRY(pending, os::PendingFile::write(path, file.second.view(), path));
  SAVE_CHECK(prepare());
  SAVE_CHECK(check_holds(folder_, now.files));
  SAVE_CHECK(pending.replace());
  os::Leftovers::remove_abandoned_beside(path);
  return with_storage(os::remove_folder(staging_), StorageState::Changed);
}

}  // namespace save
