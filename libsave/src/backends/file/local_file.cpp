// Saves as files. The store is a folder, and a slot is addressed by its file name.
#include <algorithm>
#include <utility>

#include "backends/file/file_backups.hpp"
#include "backends/file/folder.hpp"
#include "backends/file/one_by_one.hpp"
#include "backends/file/screenshots.hpp"
#include "backends/file/slot_files.hpp"
#include "backends/file/slot_leftovers.hpp"
#include "backends/file/slot_reader.hpp"
#include "backends/location.hpp"
#include "backends/providers.hpp"
#include "backends/read_back.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "os/durable.hpp"
#include "os/files.hpp"
#include "os/storage_errors.hpp"
#include "save/text.hpp"

namespace save {
namespace {

// A name from another store is untrusted. It must not lead out of the folder, or make a hidden
// file.
bool is_safe_file_name(const std::string& name) {
  // This leaves room for a backup's "~" within the usual limit of 255.
  constexpr std::size_t kLongestName = 254;
  return !name.empty() && name.size() <= kLongestName && name[0] != '.' &&
         name.find_first_of("/\\") == std::string::npos && printable(name) == name;
}

class FileBackend final : public OneByOneBackend {
 public:
  FileBackend(std::string folder, bool is_store, BackendOptions options, Sidecars sidecars)
      : folder_(std::move(folder)),
        is_store_(is_store),
        options_(std::move(options)),
        sidecars_(sidecars),
        reader_(folder_, options_),
        leftovers_(folder_) {}

  void name_slot(SlotId slot) { named_ = std::move(slot); }

  Traits traits() const override {
    return {.reads_back = true, .holds_settings = true, .is_folder = true};
  }
  std::optional<SlotId> named_slot() const override { return named_; }

  std::string describe(const SlotId& slot) const override { return reader_.path_of(slot); }

  std::vector<std::string> identity(const SlotId& slot) override {
    const std::string file = os::file_identity(describe(slot));
    return file.empty() ? std::vector<std::string>{} : std::vector{file};
  }

  Result<Listing> list() override {
    SAVE_TRY(type, os::file_type(folder_));
    if (type == os::FileType::Missing) {
      return fail(ErrorCode::NotFound, "{}: no such folder", folder_);
    }
    SAVE_TRY(listing, scan_folder(folder_, options_.judge));
    const auto twin = std::ranges::adjacent_find(listing.slots, {}, &SlotId::name);
    if (twin != listing.slots.end() && is_store_) {
      return two_files(twin[0], twin[1]);
    }
    return std::move(listing);
  }

  Result<SlotId> complete(const SlotId& slot) override {
    if (!slot.file_name.empty()) {
      return slot;
    }
    SAVE_TRY(existing, file_of(slot.name));
    return existing ? *existing : checked(slot.name + ".json");
  }

  Result<SlotId> place(const SlotId& incoming) override {
    if (named_ && !named_->file_name.empty()) {
      return *named_;
    }
    const std::string& own = incoming.file_name;
    const std::string extension = own.empty() ? ".json" : own.substr(slot_of_file(own).name.size());
    SAVE_TRY(slot, checked(named_ || own.empty() ? incoming.name + extension : own));
    SAVE_TRY(existing, file_of(slot.name));
    return existing.value_or(slot);
  }

  Result<std::optional<Bundle>> read(const SlotId& slot) override {
    SAVE_CHECK(check_own_name(slot));
    return reader_.read(slot);
  }

  std::optional<std::string> read_head(const SlotId& slot, std::size_t size) override {
    Result<std::string> head = os::read_head(describe(slot), size);
    return head ? std::optional(std::move(*head)) : std::nullopt;
  }

  Result<std::string> mark_of(const SlotId& slot) override {
    return FileBackups(describe(slot)).mark();
  }

  Result<void> write_one(const SlotWrite& write) override {
    const SlotId& slot = write.slot;
    const Bundle& next = write.next;
    const std::optional<Bundle>& previous = write.previous;
    const std::string path = describe(slot);
    SAVE_CHECK(check_screenshots(path, next, options_.judge));
    if (is_store_) {
      SAVE_CHECK(os::make_directories(folder_));
    }
    const Result<os::Descriptor> lock = lock_slot(path);
    SAVE_CHECK(lock);
    SAVE_CHECK(check_own_name(slot));
    const SlotFiles files = files_of(slot);
    SAVE_CHECK(files.finish_interrupted());
    const FileBackups backups(path);
    const bool keep =
        write.sound_backup || (previous && *previous != next && write.backup == Backup::Keep);
    SAVE_CHECK(files.change(previous.value_or(Bundle()), next, [&]() -> Result<void> {
      if (keep) {
        // Check before the backup too, or the loser of a race would replace the winner's backup.
        SAVE_CHECK(reader_.expect(slot, previous));
        SAVE_CHECK(with_storage(backups.keep(write), StorageState::Unchanged));
      }
      // A game takes no lock, so this check comes as late as it can.
      return reader_.expect(slot, previous);
    }));
    if (next.has_log()) {
      reader_.forget_logs();
    }
    SAVE_CHECK(check_read_back(describe(slot), reader_.read_once(slot, next), next));
    leftovers_.remove_abandoned(files, next);
    return keep ? with_storage(backups.prune(next), StorageState::Changed) : Result<void>();
  }

  Result<std::optional<Bundle>> backup(const SlotId& slot, const Bundle& current) override {
    return FileBackups(describe(slot)).find(current, options_.max_size);
  }

  Result<std::vector<std::string>> belongings(const SlotId& slot) override {
    SAVE_TRY(bundle, read(slot));
    SAVE_TRY(parts, parts_of_its_own(slot, bundle.value_or(Bundle())));
    std::vector<std::string> things;
    for (const std::string& part : parts) {
      const std::string path = files_of(slot).path_of(part);
      things.push_back(os::is_link(path) ? path + " (a link; its target stays)" : path);
    }
    SAVE_TRY(backups, FileBackups(describe(slot)).files());
    things.insert(things.end(), backups.begin(), backups.end());
    SAVE_TRY(unfinished, leftovers_.of(files_of(slot), bundle.value_or(Bundle())));
    things.insert(things.end(), unfinished.begin(), unfinished.end());
    SAVE_TRY(sidecars, sidecars_.list(describe(slot)));
    things.insert(things.end(), sidecars.begin(), sidecars.end());
    return things;
  }

  Result<void> check_movable(const SlotId& slot) override {
    SAVE_CHECK(FileBackups(describe(slot)).check_movable(describe(slot)));
    SAVE_TRY(sidecars, sidecars_.list(describe(slot)));
    return sidecars.empty() ? Result<void>() : sidecars_.move_refusal(describe(slot));
  }

  Result<void> remove(const SlotId& slot, const Bundle& current) override {
    const std::string path = describe(slot);
    const Result<os::Descriptor> lock = lock_slot(path);
    SAVE_CHECK(lock);
    SAVE_CHECK(check_own_name(slot));
    const SlotFiles files = files_of(slot);
    SAVE_TRY(parts, parts_of_its_own(slot, current));
    for (const std::string& part : parts) {
      SAVE_CHECK(os::check_writable(files.path_of(part)));
    }
    SAVE_CHECK(reader_.expect(slot, current));
    SAVE_CHECK(files.finish_interrupted());
    SAVE_TRY(unfinished, leftovers_.of(files, current));
    for (const std::string& leftover : unfinished) {
      SAVE_CHECK(with_storage(os::remove_file(leftover), StorageState::Unchanged));
    }
    SAVE_CHECK(with_storage(FileBackups(path).prune(std::nullopt), StorageState::Unchanged));
    // Delete backups first and the retired list last, so that an interrupted wipe cannot bring back
    // an older save or a retired object. Delete a screenshot before its save, since it is only
    // found through the save.
    std::ranges::stable_sort(parts, {}, [](const std::string& part) {
      return part == Bundle::kGameBackup || is_screenshot(part) ? 0
             : part == Bundle::kRetired                         ? 2
                                                                : 1;
    });
    for (const std::string& part : parts) {
      if (const Result<void> removed = os::remove_file(files.path_of(part)); !removed) {
        return part == parts.front() ? removed : with_storage(removed, StorageState::Changed);
      }
    }
    return with_storage(sidecars_.remove_all(path), StorageState::Changed);
  }

 private:
  static Result<os::Descriptor> lock_slot(const std::string& path) {
    SAVE_TRY(target, os::follow_links(path));
    return os::lock_directory(os::parent_of(target));
  }

  // Slot names are case-sensitive, but file names on Windows are not.
  Result<void> check_own_name(const SlotId& slot) const {
    const std::string stored = is_store_ ? os::stored_name(describe(slot)) : slot.file_name;
    return stored == slot.file_name ? Result<void>()
                                    : fail(ErrorCode::Refused,
                                           "{}: Windows treats this name and {} as the same file; "
                                           "give one of the two saves another name",
                                           describe(slot), stored);
  }

  // NAME.xml and NAME.sav share NAME.png, so the screenshot is left out while another save uses it.
  Result<std::vector<std::string>> parts_of_its_own(const SlotId& slot, const Bundle& bundle) {
    std::vector<std::string> parts = keys_of(bundle.parts);
    if (is_store_ || std::ranges::none_of(parts, is_screenshot)) {
      return parts;
    }
    SAVE_TRY(listing, scan_folder(folder_, options_.judge));
    for (const SlotId& twin :
         std::ranges::equal_range(listing.slots, slot.name, {}, &SlotId::name)) {
      SAVE_TRY(other, twin.file_name == slot.file_name ? std::optional<Bundle>()
                                                       : reader_.read_once(twin, {}));
      std::erase_if(parts, [&](const std::string& part) {
        return is_screenshot(part) && other && other->find(part) != nullptr;
      });
    }
    return parts;
  }

  Result<SlotId> checked(const std::string& file_name) const {
    const char* why =
        !is_safe_file_name(file_name)
            ? "it is too long, starts with a dot, or has a slash or a control character"
        : file_name == "savetool.json" || !options_.judge(file_name, "{").is_save
            ? "files with that name are never treated as saves"
            : nullptr;
    if (why != nullptr) {
      return fail(ErrorCode::Refused,
                  "\"{}\" cannot be the name of a save in {}, as {}; copy this slot alone, to a "
                  "path of your choice",
                  file_name, folder_, why);
    }
    return slot_of_file(file_name);
  }

  Error two_files(const SlotId& one, const SlotId& other) const {
    return fail(ErrorCode::Ambiguous, "{} and {} are both the slot \"{}\"; name one by its path",
                describe(one), describe(other), one.name);
  }

  SlotFiles files_of(const SlotId& slot) const { return {describe(slot), options_.max_size}; }

  // The folder is scanned once, however many slots arrive.
  Result<std::optional<SlotId>> file_of(const std::string& name) {
    if (!scanned_) {
      SAVE_TRY(listing, scan_folder(folder_, options_.judge));
      scanned_ = std::move(listing.slots);
    }
    const auto found = std::ranges::equal_range(*scanned_, name, {}, &SlotId::name);
    if (found.size() > 1) {
      return two_files(found[0], found[1]);
    }
    return found.empty() ? std::nullopt : std::optional(found.front());
  }

  std::string folder_;
  bool is_store_;  // The location named the folder, and not a file in it.
  BackendOptions options_;
  Sidecars sidecars_;
  SlotReader reader_;
  SlotLeftovers leftovers_;
  std::optional<SlotId> named_;
  std::optional<std::vector<SlotId>> scanned_;
};

Result<std::unique_ptr<SaveBackend>> open_file(const Location& location,
                                               const BackendOptions& options, Sidecars sidecars) {
  const std::string& path = location.target;
  const auto slot = location.options.find("slot");
  const bool has_slot = slot != location.options.end();
  // These are recognised by name, since they may be redirected to a regular file that must not be
  // replaced.
  if (!has_slot && (path == "-" || path == "/dev/stdin" || path == "/dev/stdout")) {
    return open_stream("-", options);
  }
  if (const auto key = registry_key_in(path); key && !has_slot && os::file_identity(path).empty()) {
    return open_registry_key(*key, options);
  }
  SAVE_TRY(type, os::file_type(path));
  const bool is_store = type == os::FileType::Directory ||
                        (type == os::FileType::Missing &&
                         (os::ends_with_separator(path) || has_slot || options.expect_store));
  if (has_slot && !is_store) {
    return fail(ErrorCode::Usage, "{} is one file, so it has no slots to choose from", path);
  }
  if (type == os::FileType::Other) {
    return open_stream(path, options);
  }
  auto backend = std::make_unique<FileBackend>(is_store ? path : os::parent_of(path), is_store,
                                               options, sidecars);
  if (!is_store || has_slot) {
    backend->name_slot(has_slot ? SlotId{slot->second} : slot_of_file(os::stored_name(path)));
  }
  return std::unique_ptr<SaveBackend>(std::move(backend));
}

}  // namespace

SaveBackendProvider local_file_provider(Sidecars sidecars) {
  return {.id = "local-file",
          .scheme = "file",
          .options = {"slot"},
          .open =
              [sidecars](const Location& location, const BackendOptions& options) {
                return open_file(location, options, sidecars);
              },
          .example = "PATH",
          .takes_path = true,
          .display_name = "Local files"};
}

}  // namespace save
