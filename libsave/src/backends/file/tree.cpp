// Treats a folder and everything below it as one slot. The slot's bytes are an uncompressed zip of
// the files.
#include <algorithm>
#include <utility>

#include "backends/file/file_backups.hpp"
#include "backends/file/one_by_one.hpp"
#include "backends/file/tree_folder.hpp"
#include "backends/location.hpp"
#include "backends/providers.hpp"
#include "backends/read_back.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/archives/archive.hpp"
#include "os/durable.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

namespace save {
namespace {

// The size limit for backups. The zip is larger than its files, whose total size was already
// checked when they were read.
constexpr std::size_t kAnySize = std::size_t{1} << 32U;

class TreeBackend final : public OneByOneBackend {
 public:
  TreeBackend(const Location& location, std::string folder, std::size_t max_size)
      : location_(format_location(location)),
        folder_(std::move(folder)),
        tree_(location_, folder_, max_size),
        max_size_(max_size) {}

  Traits traits() const override { return {.reads_back = true}; }
  std::optional<SlotId> named_slot() const override {
    return SlotId{os::name_of(folder_), os::name_of(folder_) + ".zip"};
  }
  std::string describe(const SlotId& /*slot*/) const override { return location_; }

  std::vector<std::string> identity(const SlotId& /*slot*/) override {
    std::vector<std::string> folders;
    for (std::string path = folder_; path != os::parent_of(path); path = os::parent_of(path)) {
      folders.insert(folders.begin(), os::file_identity(path));
    }
    return folders.back().empty() ? std::vector<std::string>() : folders;
  }

  Result<Listing> list() override {
    SAVE_TRY(state, tree_.read());
    if (state.files.empty()) {
      return fail(ErrorCode::NotFound, "{}",
                  os::file_identity(folder_).empty() ? "there is no such folder"
                                                     : "the folder has no files");
    }
    return Listing{{*named_slot()}};
  }

  Result<std::optional<Bundle>> read(const SlotId& /*slot*/) override {
    // If another writer swaps the folder during the read, the files may be a mix of old and new, so
    // read again.
    constexpr int kTries = 100;
    for (int tries = 0; tries < kTries; ++tries) {
      const std::string before = os::file_identity(folder_);
      const Result<FolderState> state = tree_.read();
      SAVE_CHECK(tree_.recover());
      if (before == os::file_identity(folder_)) {
        SAVE_CHECK(state);
        return state->files.empty() ? std::optional<Bundle>() : bundle_of(state->files);
      }
    }
    return fail(ErrorCode::Conflict, "{}: it keeps changing while it is read", location_);
  }

  Result<Bundle> stored_form(const Bundle& next, bool must_be_whole) override {
    SAVE_TRY(archive, unpacked(next));
    if (must_be_whole && (!archive.notes.empty() || !archive.left_out.empty())) {
      return fail(ErrorCode::Refused, "{}: a folder does not keep the zip's {}", location_,
                  archive.left_out.empty() ? "comments" : listed(archive.left_out, 1));
    }
    if (archive.files.empty()) {
      return fail(ErrorCode::Refused, "{}: the zip has no files to put there", location_);
    }
    SAVE_TRY(bundle, bundle_of(archive.files));
    return *bundle;
  }

  Result<std::optional<Bundle>> backup(const SlotId& /*slot*/, const Bundle& current) override {
    return FileBackups(folder_).find(current, kAnySize);
  }
  Result<std::string> mark_of(const SlotId& /*slot*/) override {
    return FileBackups(folder_).mark();
  }

  Result<std::vector<std::string>> belongings(const SlotId& /*slot*/) override {
    SAVE_TRY(state, tree_.read());
    SAVE_TRY(things, FileBackups(folder_).files());
    const auto files = std::ranges::count_if(
        state.files, [](const auto& file) { return !file.first.ends_with('/'); });
    things.insert(
        things.begin(),
        fmt::format("{} ({}{})", folder_, counted(static_cast<std::size_t>(files), "file"),
                    state.left_out.empty() ? "" : "; not " + listed(state.left_out, 3)));
    if (!os::file_identity(tree_.staging()).empty()) {
      things.push_back(tree_.staging());
    }
    return std::move(things);
  }

  Result<void> check_movable(const SlotId& /*slot*/) override {
    SAVE_CHECK(FileBackups(folder_).check_movable(location_));
    return tree_.check_not_in_use();
  }

  Result<void> remove(const SlotId& /*slot*/, const Bundle& current) override {
    const Result<os::Descriptor> lock = os::lock_directory(os::parent_of(folder_));
    SAVE_CHECK(lock);
    SAVE_TRY(state, expect(current));
    SAVE_CHECK(tree_.change(state, {}, [&] {
      return with_storage(FileBackups(folder_).prune(std::nullopt), StorageState::Unchanged);
    }));
    os::remove_directory_if_empty(folder_);
    return with_storage(os::remove_folder(tree_.staging()), StorageState::Changed);
  }

 private:
  Result<std::optional<Bundle>> bundle_of(const FileMap& files) const {
    const Result<Bytes> packed = pack_tree(files);
    return packed ? Result(std::optional(Bundle(*packed))) : within(location_, packed.error());
  }

  Result<Archive> unpacked(const Bundle& bundle) const {
    if (!starts_like_archive(bundle.data().view())) {
      return fail(
          ErrorCode::Refused,
          "{}: only a zip or another tree can be written to a tree, and this save is a single file",
          location_);
    }
    if (bundle.parts.size() > 1) {
      return fail(ErrorCode::Refused, "{}: a tree has no place for the save's {}", location_,
                  listed(bundle.companions()));
    }
    Result<Archive> archive = Archive::read(bundle.data(), max_size_);
    return archive ? std::move(archive) : within(location_ + ": the save for it", archive.error());
  }

  // Returns the folder's contents, or fails with Conflict if they differ from `expected`.
  Result<FolderState> expect(const std::optional<Bundle>& expected) const {
    SAVE_TRY(state, tree_.read());
    SAVE_TRY(now, state.files.empty() ? std::optional<Bundle>() : bundle_of(state.files));
    return now == expected ? Result(std::move(state)) : within(location_, conflict());
  }

  Result<void> write_one(const SlotWrite& write) override {
    SAVE_TRY(next, unpacked(write.next));
    SAVE_CHECK(os::make_directories(os::parent_of(folder_)));
    const Result<os::Descriptor> lock = os::lock_directory(os::parent_of(folder_));
    SAVE_CHECK(lock);
    SAVE_TRY(now, expect(write.previous));
    const FileBackups backups(folder_);
    const bool keeps = write.sound_backup || (write.previous && write.backup == Backup::Keep);
    const auto keep_backup = [&] {
      return keeps ? with_storage(backups.keep(write), StorageState::Unchanged) : Result<void>();
    };
    SAVE_CHECK(tree_.change(now, next.files, keep_backup));
    SAVE_CHECK(check_read_back(location_, read(write.slot), write.next));
    return keeps ? with_storage(backups.prune(write.next), StorageState::Changed) : Result<void>();
  }

  std::string location_;
  std::string folder_;  // Absolute, with no links.
  TreeFolder tree_;
  std::size_t max_size_;
};

Result<std::unique_ptr<SaveBackend>> open_tree(const Location& location,
                                               const BackendOptions& options) {
  SAVE_TRY(type, os::file_type(location.target));
  if (type != os::FileType::Directory && type != os::FileType::Missing) {
    return fail(ErrorCode::Usage,
                "{} is not a folder. For a zip or another file, leave out tree:", location.target);
  }
  SAVE_TRY(folder, os::real_path(location.target));
  if (folder == os::parent_of(folder)) {
    return fail(ErrorCode::Usage,
                "the root of the file system cannot be a save; name the save's own folder");
  }
  SAVE_CHECK(TreeFolder(format_location(location), folder, options.max_size).recover());
  return std::unique_ptr<SaveBackend>(
      std::make_unique<TreeBackend>(location, folder, options.max_size));
}

}  // namespace

SaveBackendProvider tree_provider() {
  return {.id = "tree",
          .scheme = "tree",
          .options = {},
          .open = open_tree,
          .example = "tree:FOLDER",
          .takes_path = true,
          .display_name = "Folder as one save"};
}

}  // namespace save
