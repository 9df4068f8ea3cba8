// Restores a slot, and preserves its intact backup when the save is damaged or missing.
#include <set>
#include <utility>

#include "backends/file/folder.hpp"
#include "backends/file/slot_files.hpp"
#include "base/error.hpp"
#include "save/store.hpp"

namespace save {

// A save that is too large, or whose password we lack, may still be intact.
bool Slot::is_damaged_or_missing(const std::optional<Bundle>& held) const {
  if (!held || held->find(Bundle::kMain) == nullptr) {
    return true;
  }
  const Result<Document> document = Document::parse(*held, keys_);
  return !document && document.error().code == ErrorCode::Damaged;
}

Result<std::optional<Bundle>> Slot::backup_in_place_of(const std::optional<Bundle>& held) const {
  if (is_stream() || !is_damaged_or_missing(held)) {
    return std::optional<Bundle>();
  }
  Result<std::optional<Bundle>> latest = backend_->backup(id_, {});
  // A store or a table that does not exist yet has no backup, and creating a slot deletes none.
  if (!latest && held && latest.error().code != ErrorCode::Refused) {
    return latest.error();
  }
  return latest && !is_damaged_or_missing(*latest) ? std::move(*latest) : std::nullopt;
}

Result<SlotWrite> Slot::keeping_sound_backup(SlotWrite write) const {
  if (write.previous != write.next) {
    SAVE_TRY(intact, backup_in_place_of(write.previous));
    write.sound_backup = std::move(intact);
  }
  return write;
}

Error Slot::with_restore_hint(Error error) const {
  return hinted(std::move(error), Remedy::RestoreBackup,
                backend_->traits().is_folder ? own_folder(location()) : "");
}

// Games keep their own backups under names like these.
Error Slot::with_sound_copies_named(Error error, const ReadOptions& options) const {
  const auto is_intact = [&](const Result<std::optional<Bundle>>& other) {
    return other && *other && Document::parse(**other, options);
  };
  const std::string& file = id_.file_name;
  const std::size_t stem = slot_of_file(file).name.size();
  for (const char* mark :
       {"_old", ".old", ".bac", ".backup", "-Backup", "_backup", "_SVBAK", "_SVEMERG"}) {
    for (const std::string& name :
         std::set{file + mark, file.substr(0, stem) + mark + file.substr(stem)}) {
      if (backend_->traits().is_folder && is_intact(backend_->read(slot_of_file(name)))) {
        error.message += fmt::format(". {} beside it is intact", name);
      }
    }
  }
  return is_intact(backend_->backup(id_, {})) ? with_restore_hint(error) : error;
}

Result<void> Slot::restore() const {
  SAVE_CHECK(restore_backup());
  return {};
}

Result<RestoreOutcome> Slot::restore_backup() const {
  SAVE_TRY(current, backend_->read(id_));
  const bool present = current && holds_save(*current);
  const auto matching = present ? backend_->backup(id_, *current) : std::optional<Bundle>();
  if (matching && *matching) {
    SAVE_CHECK(commit({id_, **matching, current}));
    return RestoreOutcome::Swapped;
  }
  SAVE_TRY(intact, backup_in_place_of(current));
  if (intact) {
    SAVE_CHECK(commit({.slot = id_, .next = *intact, .previous = current, .sound_backup = intact}));
    return present ? RestoreOutcome::ReplacedDamaged : RestoreOutcome::ReplacedMissing;
  }
  if (!present) {
    return missing(current);
  }
  SAVE_CHECK(matching);
  return hinted(fail(ErrorCode::NotFound, "{}: it has no backup", location()), Remedy::KeepBackup);
}

}  // namespace save
