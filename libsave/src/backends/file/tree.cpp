// A folder, with all below it, as one slot. Its bytes are the packed tree of its files.
//
// The game reads the folder itself, so no journal could make a write whole. One file changes by one
// rename. For more, the whole next state is built beside the folder, and the two trade places.
#include <algorithm>
#include <utility>

#include "backends/file/file_backups.hpp"
#include "backends/file/slot_files.hpp"
#include "backends/location.hpp"
#include "backends/providers.hpp"
#include "backends/read_back.hpp"
#include "backends/set_aside.hpp"
#include "base/strings.hpp"
#include "formats/archives/archive.hpp"
#include "formats/archives/limits.hpp"
#include "os/durable.hpp"
#include "os/folders.hpp"

namespace save {
namespace {

// A packed tree is larger than its files, whose sum was checked when they were read.
constexpr std::size_t kAnySize = std::size_t{1} << 32U;

struct FolderState {
  FileMap files;
  std::vector<std::string> left_out;  // What lies in the folder and is no part of the save.
};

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

class TreeBackend final : public SaveBackend {
 public:
  TreeBackend(const Location& location, std::string folder, std::size_t max_size)
      : location_(format_location(location)),
        folder_(std::move(folder)),
        staging_(own_folder(folder_) + "next"),
        max_size_(max_size) {}

  Traits traits() const override { return {.reads_back = true}; }
  std::optional<SlotId> named_slot() const override {
    return SlotId{os::name_of(folder_), os::name_of(folder_) + ".zip"};
  }
  std::string describe(const SlotId& /*slot*/) const override { return location_; }

  std::vector<std::string> identity(const SlotId& /*slot*/) override {
    std::vector<std::string> folders;
    for (std::string path = folder_; path != "/"; path = os::parent_of(path)) {
      folders.insert(folders.begin(), os::file_identity(path));
    }
    return folders.back().empty() ? std::vector<std::string>() : folders;
  }

  Result<Listing> list() override {
    SAVE_TRY(state, read_state(folder_));
    if (state.files.empty()) {
      return fail(ErrorCode::NotFound, "{}",
                  os::file_identity(folder_).empty() ? "there is no such folder"
                                                     : "the folder has no files");
    }
    return Listing{{*named_slot()}};
  }

  Result<std::optional<Bundle>> read(const SlotId& /*slot*/) override {
    // Another writer's exchange could otherwise give files from both of its folders.
    constexpr int kTries = 100;
    for (int tries = 0; tries < kTries; ++tries) {
      const std::string before = os::file_identity(folder_);
      const Result<FolderState> state = read_state(folder_);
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

  Result<void> write(const SlotId& slot, const Bundle& next, const std::optional<Bundle>& previous,
                     Backup backup) override {
    return write_one({slot, next, previous, backup});
  }

  std::vector<Result<void>> write_many(std::span<const SlotWrite> writes) override {
    std::vector<Result<void>> results;
    for (const SlotWrite& each : writes) {
      results.push_back(write_one(each));
    }
    return results;
  }

  Result<std::optional<Bundle>> backup(const SlotId& /*slot*/, const Bundle& current) override {
    return FileBackups(folder_).find(current, kAnySize);
  }
  Result<std::string> mark_of(const SlotId& /*slot*/) override {
    return FileBackups(folder_).mark();
  }

  Result<std::vector<std::string>> belongings(const SlotId& /*slot*/) override {
    SAVE_TRY(state, read_state(folder_));
    SAVE_TRY(things, FileBackups(folder_).files());
    const auto files = std::ranges::count_if(
        state.files, [](const auto& file) { return !file.first.ends_with('/'); });
    things.insert(
        things.begin(),
        fmt::format("{} ({}{})", folder_, counted(static_cast<std::size_t>(files), "file"),
                    state.left_out.empty() ? "" : "; not " + listed(state.left_out, 3)));
    if (!os::file_identity(staging_).empty()) {
      things.push_back(staging_);
    }
    return std::move(things);
  }

  Result<void> check_movable(const SlotId& /*slot*/) override {
    SAVE_TRY(own_files, os::list_directory(own_folder(folder_)));
    SAVE_CHECK(check_none_set_aside(location_, own_files, own_folder(folder_)));
    return check_not_in_use();
  }

  Result<void> remove(const SlotId& /*slot*/, const Bundle& current) override {
    const Result<os::Descriptor> lock = os::lock_directory(os::parent_of(folder_));
    SAVE_CHECK(lock);
    SAVE_TRY(state, expect(folder_, current));
    SAVE_CHECK(replace_folder(state, {}, [&] {
      return with_storage(FileBackups(folder_).prune(std::nullopt), StorageState::Unchanged);
    }));
    os::remove_directory_if_empty(folder_);
    return with_storage(os::remove_folder(staging_), StorageState::Changed);
  }

 private:
  using Action = std::function<Result<void>()>;

  Result<FolderState> read_state(const std::string& folder) const {
    Result<FolderState> state = read_folder(folder, max_size_);
    return state ? std::move(state) : within(location_, state.error());
  }

  Result<std::optional<Bundle>> bundle_of(const FileMap& files) const {
    const Result<Bytes> packed = pack_tree(files);
    return packed ? Result(std::optional(Bundle(*packed))) : within(location_, packed.error());
  }

  Result<Archive> unpacked(const Bundle& bundle) const {
    if (!starts_like_archive(bundle.data().view())) {
      return fail(
          ErrorCode::Refused,
          "{}: only a zip or another tree can be written to a tree, and this save is neither",
          location_);
    }
    if (bundle.parts.size() > 1) {
      return fail(ErrorCode::Refused, "{}: a tree has no place for the save's {}", location_,
                  listed(bundle.companions()));
    }
    Result<Archive> archive = Archive::read(bundle.data(), max_size_);
    return archive ? std::move(archive) : within(location_ + ": the save for it", archive.error());
  }

  // What the folder holds, if that is `expected`.
  Result<FolderState> expect(const std::string& folder,
                             const std::optional<Bundle>& expected) const {
    SAVE_TRY(state, read_state(folder));
    SAVE_TRY(now, state.files.empty() ? std::optional<Bundle>() : bundle_of(state.files));
    return now == expected ? Result(std::move(state)) : within(location_, conflict());
  }

  // The shell that started this process would be left in the old folder, which is then deleted.
  Result<void> check_not_in_use() const {
    if (const auto here = os::real_path("."); here && (*here + '/').starts_with(folder_ + '/')) {
      return fail(ErrorCode::Refused,
                  "{}: this replaces the whole folder, which the working directory is in; run it "
                  "from outside the folder",
                  location_);
    }
    return {};
  }

  // Replacing a folder ignores the modes of what is in it.
  Result<void> check_changeable(const FileMap& now, const FileMap& next) const {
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

  Result<void> check_folder_writable(const std::string& path) const {
    const std::string folder = os::parent_of(os::join(folder_, path));
    const Result<os::FileType> type = os::file_type(folder);
    return type && *type == os::FileType::Directory ? os::check_writable(folder) : Result<void>();
  }

  // `prepare` runs when all is built, just before the folder changes.
  Result<void> replace_folder(const FolderState& now, const FileMap& next,
                              const Action& prepare) const {
    SAVE_CHECK(check_not_in_use());
    SAVE_CHECK(check_changeable(now.files, next));
    os::StagedFolder staged(staging_, folder_);
    SAVE_CHECK(staged.start());
    for (const auto& [path, content] : next) {
      const auto old = path.ends_with('/') ? now.files.end() : now.files.find(path);
      SAVE_CHECK(old != now.files.end() && old->second == content
                     ? staged.keep(path)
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

  Result<void> check_holds(const std::string& folder, const FileMap& files) const {
    SAVE_TRY(state, read_state(folder));
    return state.files == files ? Result<void>() : within(location_, conflict());
  }

  // The new folder did not read back. A game may have written to a file that both folders share.
  Result<void> cannot_hold(const FileMap& before) const {
    SAVE_CHECK(check_holds(folder_, before));
    return fail(
        ErrorCode::Refused,
        "{}: the folder cannot hold these files under their own names, so it was left alone",
        location_);
  }

  Result<void> replace_file(const FolderState& now, const FileMap::value_type& file,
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

  Result<void> write_one(const SlotWrite& write) {
    SAVE_TRY(next, unpacked(write.next));
    SAVE_CHECK(os::make_directories(os::parent_of(folder_)));
    const Result<os::Descriptor> lock = os::lock_directory(os::parent_of(folder_));
    SAVE_CHECK(lock);
    SAVE_TRY(now, expect(folder_, write.previous));
    const FileBackups backups(folder_);
    const bool keeps = write.sound_backup || (write.previous && write.backup == Backup::Keep);
    const Action keep_backup = [&] {
      return keeps ? with_storage(backups.keep(write), StorageState::Unchanged) : Result<void>();
    };
    const auto [was, is] = std::ranges::mismatch(now.files, next.files);
    const bool changes_one_file =
        was != now.files.end() && is != next.files.end() && was->first == is->first &&
        std::equal(std::next(was), now.files.end(), std::next(is), next.files.end());
    SAVE_CHECK(changes_one_file ? replace_file(now, *is, keep_backup)
                                : replace_folder(now, next.files, keep_backup));
    SAVE_CHECK(check_read_back(location_, read(write.slot), write.next));
    return keeps ? with_storage(backups.prune(write.next), StorageState::Changed) : Result<void>();
  }

  std::string location_;
  std::string folder_;  // Absolute, with no links.
  std::string staging_;
  std::size_t max_size_;
};

Result<std::unique_ptr<SaveBackend>> open_tree(const Location& location,
                                               const BackendOptions& options) {
  SAVE_TRY(type, os::file_type(location.target));
  if (type != os::FileType::Directory && type != os::FileType::Missing) {
    return fail(ErrorCode::Usage,
                "{} is no folder; name a zip or another file without tree:", location.target);
  }
  SAVE_TRY(folder, os::real_path(location.target));
  if (folder == "/") {
    return fail(ErrorCode::Usage, "the whole file system is no save; name the save's folder");
  }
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
          .takes_path = true};
}

}  // namespace save
