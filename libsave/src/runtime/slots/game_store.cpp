#include "runtime/slots/game_store.hpp"

#include <set>
#include <utility>

#include "backends/file/folder.hpp"
#include "backends/file/screenshots.hpp"
#include "backends/location.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/wrappers/envelope.hpp"
#include "os/files.hpp"
#include "runtime/slots/existing_save.hpp"
#include "store/recognise.hpp"

namespace save {

const Bytes* OpenedSlot::save() const {
  const Bytes* main = current ? current->find(Bundle::kMain) : nullptr;
  return main != nullptr || !current ? main : current->find(Bundle::kGameBackup);
}

Result<bool> OpenedSlot::is_unused() const {
  if (current && current->parts.size() > current->parts.count(Bundle::kRetired)) {
    return false;
  }
  SAVE_TRY(backup, SlotAccess::backend(slot).backup(slot.id(), {}));
  return !backup;
}

Result<GameStore> GameStore::open(const Storage& storage) {
  SAVE_TRY(store, Store::open(storage.home, storage.project,
                              {.expect_store = true, .password = storage.settings.password},
                              storage.backends));
  return GameStore(storage, std::move(store));
}

ReadOptions GameStore::read_options() const {
  return {.project = storage_->project, .password = storage_->settings.password};
}

// A damaged or encrypted save must count too, or the game would silently start a new playthrough.
bool GameStore::may_be_save_file(const std::string& path) const {
  const Result<std::string> head = os::read_head(path, kJudgedBytes);
  if (!head || !judge_file(os::name_of(path), *head).is_save) {
    return false;
  }
  const auto bytes = os::read_file(path, kDefaultMaxSize);
  if (const auto document = Document::parse(bytes && *bytes ? **bytes : Bytes(), read_options())) {
    return document->format() == storage_->format->id;
  }
  return path.ends_with(".sav") || path.ends_with(".save") || path.ends_with(".es3") ||
         storage_->format->starts_like(*head);
}

Result<Slot> GameStore::slot(const std::string& name) const {
  const std::optional<std::string> folder = store_.folder();
  if (!folder) {
    return store_.slot(name);
  }
  const std::string usual = name + std::string(storage_->format->ending);
  SAVE_TRY(files, os::list_directory(*folder));
  std::vector<std::string> saves;
  for (const std::string& file : files) {
    if (slot_of_file(file).name == name && !file.starts_with('.') &&
        (file == usual || may_be_save_file(os::join(*folder, file)))) {
      saves.push_back(file);
    }
  }
  if (saves.size() > 1) {
    return fail(ErrorCode::Ambiguous, "{}: {} could each be the save \"{}\"; move all but one away",
                *folder, listed(saves), name);
  }
  if (saves.empty()) {
    const Result<Slot> checked = store_.slot(name);
    if (!checked && checked.error().code != ErrorCode::Ambiguous) {
      return checked.error();
    }
    if (files.empty()) {
      return SlotAccess::with_file_name(*checked, usual);  // Its first write makes the folder.
    }
  }
  const std::string path = os::join(*folder, saves.empty() ? usual : saves.front());
  SAVE_TRY(one, Store::open(format_location({"file", path}), {},
                            {.password = storage_->settings.password}));
  return one.slot();
}

Result<OpenedSlot> GameStore::read(const std::string& name) const {
  SAVE_TRY(place, slot(name));
  Result<std::optional<Bundle>> current = SlotAccess::backend(place).read(place.id());
  if (!current && current.error().code != ErrorCode::NotFound) {
    return current.error();
  }
  return OpenedSlot{place, current ? std::move(*current) : std::nullopt};
}

Result<Document> GameStore::parse(const OpenedSlot& place) const {
  // For an empty slot, Slot::read() fails with an error that names the backup or the other slots.
  SAVE_TRY(bundle, place.save() != nullptr ? *place.current : place.slot.read());
  return place.slot.parse(bundle, read_options());
}

std::optional<SlotMetadata> GameStore::metadata_in_start(const Slot& slot) const {
  // A multiple of this many bytes ends neither inside a block of AES nor inside a group of base64.
  constexpr std::size_t kUnit = 192;
  std::size_t size = 16 * kUnit;
  // Truncated ciphertext can look complete by chance, so a failure is retried with more bytes.
  for (int tries = 0; tries < 4; ++tries) {
    const auto head = SlotAccess::backend(slot).read_head(slot.id(), size);
    if (!head) {
      break;
    }
    size += kUnit;
    if (const auto envelope = Envelope::open(Bytes(nullptr, *head), read_options())) {
      MetadataInHead found = metadata_in_head(envelope->content.view(), *storage_->format);
      if (found.wanted == 0) {
        return std::move(found.metadata);
      }
      const std::size_t stored =
          is_folder() || envelope->layers.empty() ? found.wanted : found.wanted / 3 * 4;
      size = std::max(size, std::min(stored, kDefaultMaxSize) / kUnit * kUnit);
    }
  }
  return std::nullopt;
}

Result<SlotMetadata> GameStore::metadata(const std::string& name) const {
  SAVE_TRY(place, slot(name));
  if (std::optional<SlotMetadata> found = metadata_in_start(place)) {
    return std::move(*found);
  }
  SAVE_TRY(whole, read(name));
  if (whole.save() == nullptr) {
    return fail(ErrorCode::NotFound, "{}: the save is missing", place.location());
  }
  SAVE_TRY(root, parse(whole));
  SAVE_CHECK(check_format(root, storage_->format->id));
  return metadata_of(root, *storage_->format);
}

Result<std::string> GameStore::screenshot(const std::string& name) const {
  SAVE_TRY(place, slot(name));
  SAVE_TRY(whole, is_folder() ? (OpenedSlot{place, {}}) : read(name));
  for (const std::string& part : screenshot_parts()) {
    const Bytes* kept = whole.current ? whole.current->find(part) : nullptr;
    SAVE_TRY(image, is_folder()
                        ? os::read_file(screenshot_path(place.location(), part), kDefaultMaxSize)
                    : kept == nullptr ? std::optional<Bytes>()
                                      : std::optional(*kept));
    if (image) {
      return std::string(image->view());
    }
  }
  return std::string();
}

int GameStore::highest_number_after(const std::string& prefix) const {
  constexpr int kHighest = 999;
  const std::optional<std::string> folder = store_.folder();
  const Result<std::vector<std::string>> files = folder ? os::list_directory(*folder) : Error();
  int highest = 0;
  for (const std::string& file : files ? *files : std::vector<std::string>()) {
    if (const std::string name = slot_of_file(file).name; name.starts_with(prefix)) {
      const int number = parse_integer<int>(name.substr(prefix.size())).value_or(0);
      highest = std::max(highest, number > kHighest ? 0 : number);
    }
  }
  return highest;
}

// The folder backend's list() is not used, because it fails if two files have the same slot name.
// One of the two may be another file of the game, and not a save.
Result<std::vector<std::string>> GameStore::names() const {
  std::set<std::string> found;
  if (const std::optional<std::string> folder = store_.folder()) {
    SAVE_TRY(files, os::list_directory(*folder));
    for (const std::string& file : files) {
      const std::string owner = without_suffix_part(file);
      if (!file.starts_with('.') && file != "savetool.json" &&
          (owner.ends_with(storage_->format->ending) ||
           may_be_save_file(os::join(*folder, owner)))) {
        found.insert(slot_of_file(owner).name);
      }
    }
  } else {
    SAVE_TRY(any, store_.slot(SaveBackendSettings().slot));
    const Result<Listing> listing = SlotAccess::backend(any).list();
    if (!listing && listing.error().code != ErrorCode::NotFound) {
      return listing.error();
    }
    for (const SlotId& id : listing ? listing->slots : std::vector<SlotId>()) {
      found.insert(id.name);
    }
  }
  return std::vector(found.begin(), found.end());
}

Result<std::vector<SlotInfo>> GameStore::describe_slots(
    const std::function<bool(const std::string&)>& is_wanted) const {
  SAVE_TRY(all, names());
  std::vector<SlotInfo> rows;
  for (const std::string& name : all) {
    if (!is_wanted(name)) {
      continue;
    }
    Result<SlotMetadata> found = metadata(name);
    if (found) {
      rows.push_back(
          {name, {}, found->saved_at, std::move(found->summary), {}, found->playthrough});
      std::string& thumbnail = rows.back().summary.thumbnail;
      if (thumbnail.empty() && storage_->format == &kBksavegameRoots) {
        SAVE_TRY(image, screenshot(name));
        thumbnail = std::move(image);
      }
    } else if (found.error().store_wide) {
      return found.error();
    } else if (found.error().code != ErrorCode::NotFound &&
               found.error().code != ErrorCode::Refused) {
      rows.push_back({.name = name, .problem = found.error().message});
    }
  }
  return rows;
}

}  // namespace save
