// Restoring a slot, and keeping its sound backup when the save is damaged or missing.
#include <utility>

#include "backends/file/slot_files.hpp"
#include "base/error.hpp"
#include "save/store.hpp"

namespace save {

// A save that is too large, or whose password we lack, may well be sound.
bool Slot::is_damaged_or_missing(const std::optional<Bundle>& held) const {
  if (!held || held->find(Bundle::kMain) == nullptr) {
    return true;
  }
  const Result<Document> document = Document::parse(*held, {.password = password_});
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
    SAVE_TRY(sound, backup_in_place_of(write.previous));
    write.sound_backup = std::move(sound);
  }
  return write;
}

std::string Slot::how_to_restore() const {
  return "savetool restore brings back its backup" +
         (backend_->traits().is_folder ? ", which is in " + own_folder(location()) : "");
}

Result<void> Slot::restore() const {
  SAVE_TRY(current, backend_->read(id_));
  const bool present = current && holds_save(*current);
  const auto fitting = present ? backend_->backup(id_, *current) : std::optional<Bundle>();
  if (fitting && *fitting) {
    SAVE_CHECK(commit({id_, **fitting, current}));
    return {};
  }
  SAVE_TRY(sound, backup_in_place_of(current));
  if (sound) {
    SAVE_CHECK(commit({.slot = id_, .next = *sound, .previous = current, .sound_backup = sound}));
    return {};
  }
  if (!present) {
    return missing(current);
  }
  SAVE_CHECK(fitting);
  return fail(ErrorCode::NotFound, "{}: it has no backup; only --in-place and --overwrite keep one",
              location());
}

}  // namespace save
