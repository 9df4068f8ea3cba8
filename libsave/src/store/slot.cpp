// The one path that every write takes.
#include <algorithm>
#include <utility>

#include "backends/read_back.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/syntax/prefs/file.hpp"
#include "formats/unread.hpp"
#include "save/store.hpp"
#include "store/recognise.hpp"

namespace save {
namespace {

std::string companions_of(const Bundle& bundle) {
  return ' ' + listed(bundle.companions());
}

// Adds "(the slot is unchanged)" to an I/O error that did not change the slot, since that is the
// first thing that users want to know.
template <class T>
Result<T> noting_unchanged(Result<T> result) {
  if (result || result.error().code != ErrorCode::Io ||
      result.error().storage != StorageState::Unchanged) {
    return result;
  }
  Error error = result.error();
  error.message += " (the slot is unchanged)";
  return error;
}

}  // namespace

Slot::Slot(std::shared_ptr<SaveBackend> backend, SlotId id)
    : backend_(std::move(backend)), id_(std::move(id)) {}

// A retired list or a stray .bak does not make a slot unless there is a save beside it.
bool Slot::holds_save(const Bundle& bundle) {
  const Bytes* backup = bundle.find(Bundle::kGameBackup);
  return bundle.find(Bundle::kMain) != nullptr || bundle.has_log() ||
         (backup != nullptr && judge_file({}, backup->view()).read_from_backup);
}

std::string Slot::location() const {
  return backend_->describe(id_);
}

bool Slot::overlaps(const Slot& other) const {
  const std::vector<std::string> mine = identity();
  const std::vector<std::string> theirs = other.identity();
  const auto [end_mine, end_theirs] = std::ranges::mismatch(mine, theirs);
  return end_mine != mine.begin() && (end_mine == mine.end() || end_theirs == theirs.end());
}

Error Slot::missing(const std::optional<Bundle>& leftovers) const {
  if (leftovers && leftovers->find(Bundle::kGameBackup) != nullptr) {
    return fail(ErrorCode::NotFound, "{0}: no such file, but there is a backup, {0}.bak",
                location());
  }
  if (const auto backup = backup_in_place_of(leftovers); backup && *backup) {
    return with_restore_hint(fail(ErrorCode::NotFound, "{}: the save is missing", location()));
  }
  if (leftovers && leftovers->find(Bundle::kRetired) != nullptr && backend_->traits().is_folder) {
    return fail(ErrorCode::NotFound,
                "{0}: no such file. Its retired list, {0}.retired, is still there; delete that if "
                "the save was moved or wiped",
                location());
  }
  const Result<Listing> listing = backend_->list_page("");
  if (!listing) {
    return listing.error().code == ErrorCode::NotFound && id_.file_name.empty()
               ? listing.error()
               : within(location() + ": no such save", listing.error());
  }
  const bool files = backend_->traits().is_folder && !id_.file_name.empty();
  std::vector<std::string> names;
  for (const SlotId& slot : listing->slots) {
    names.push_back(files ? slot.file_name : slot.name);
  }
  const std::string hint = suggestion(files ? id_.file_name : id_.name, names);
  if (files) {
    return fail(ErrorCode::NotFound, "{}: no such file{}{}", location(), hint,
                names.empty() ? "" : "; the saves beside it are " + listed(names, 8));
  }
  return fail(ErrorCode::NotFound, "{}: no slot \"{}\"{}; {}", location(), id_.name, hint,
              !listing->next.empty() ? "it has many others"
              : names.empty()        ? "there are no slots"
                                     : "the slots are " + listed(names));
}

Result<Bundle> Slot::read() const {
  SAVE_TRY(bundle, backend_->read(id_));
  return as_save(std::move(bundle));
}

Result<Bundle> Slot::as_save(std::optional<Bundle> found) const {
  return found && holds_save(*found) ? Result<Bundle>(std::move(*found)) : missing(found);
}

Result<Document> Slot::load(ReadOptions options) const {
  SAVE_TRY(bundle, read());
  return parse(bundle, std::move(options));
}

Result<Document> Slot::parse(const Bundle& bundle, ReadOptions options) const {
  options.name = location();
  Result<Document> document = Document::parse(bundle, options);
  if (document || document.error().code != ErrorCode::Damaged || is_stream()) {
    return document;
  }
  return with_sound_copies_named(document.error(), options);
}

Result<WriteOutcome> Slot::commit(const SlotWrite& write) const {
  if (write.previous == write.next && !write.previous->interrupted) {
    return WriteOutcome::Unchanged;
  }
  return verify_written(
      write, write.sound_backup ? backend_->write_many({&write, 1}).front()
                                : backend_->write(id_, write.next, write.previous, write.backup));
}

Result<WriteOutcome> Slot::verify_written(const SlotWrite& write,
                                          const Result<void>& written) const {
  SAVE_CHECK(is_stream() ? written : noting_unchanged(written));
  if (!is_stream() && !backend_->traits().reads_back) {
    SAVE_CHECK(check_read_back(location(), backend_->read(id_), write.next));
  }
  return write.previous ? WriteOutcome::Replaced : WriteOutcome::Created;
}

Result<WriteOutcome> Slot::replace(const Bundle& previous, const Bundle& next,
                                   bool previous_is_sound) const {
  if (is_stream()) {
    return hinted(fail(ErrorCode::Usage, "{}: a stream cannot be changed in place", location()),
                  Remedy::WriteElsewhere);
  }
  SAVE_TRY(stored, backend_->stored_form(next, false));
  if (previous_is_sound && previous.find(Bundle::kMain) != nullptr) {
    return commit({id_, stored, previous});
  }
  SAVE_TRY(write, keeping_sound_backup({id_, stored, previous}));
  return commit(write);
}

Result<WriteOutcome> Slot::put(const Bundle& next, const PutOptions& options) const {
  if (is_stream()) {
    if (next.has_log() || next.find(Bundle::kRetired) != nullptr ||
        next.find(Bundle::kMain) == nullptr) {
      return fail(ErrorCode::Refused,
                  "{}: a stream takes one file, but this save also has its{}; write it to a file "
                  "or a database",
                  location(), companions_of(next));
    }
    return commit({id_, next, std::nullopt, Backup::Skip});
  }
  SAVE_TRY(previous, read_for_put());
  SAVE_TRY(write, prepare_put(std::move(previous), next, options));
  if (options.backup == Backup::Skip) {
    return commit(write);
  }
  SAVE_TRY(careful, keeping_sound_backup(std::move(write)));
  return commit(careful);
}

Result<std::optional<Bundle>> Slot::read_for_put() const {
  return noting_unchanged(backend_->read(id_));
}

Result<SlotWrite> Slot::prepare_put(std::optional<Bundle> previous, const Bundle& next,
                                    const PutOptions& options) const {
  Bundle other = previous.value_or(Bundle());
  const UnreadFormat* unread =
      backend_->traits().is_folder ? unread_format(other.data().view()) : nullptr;
  if (unread != nullptr && !unread->scheme.empty()) {
    return fail(ErrorCode::Refused, "{0}: it is {1}; write into it as {2}:{0}", location(),
                unread->name, unread->scheme);
  }
  if (backend_->traits().is_folder && prefs::flavour_of(other.data().view()) &&
      !prefs::flavour_of(next.data().view())) {
    return fail(ErrorCode::Refused,
                "{0}: it is a PlayerPrefs file; write into it as prefs:{0}?slot=KEY", location());
  }
  SAVE_TRY(whole, backend_->stored_form(next, false));
  if (copied_from_own_backup_) {
    // The slot is being restored from its own .bak, so it keeps its companions, except the log of
    // the replaced save.
    for (const auto& [part, bytes] : other.parts) {
      if (!part.empty() && !Bundle::log_start(part)) {
        whole.parts.emplace(part, bytes);
      }
    }
  }
  // Replacing a part loses nothing if it is empty, like a file from mktemp, or already has the new
  // bytes.
  std::erase_if(other.parts, [&](const auto& part) {
    const Bytes* same = whole.find(part.first);
    return part.second.empty() || (same != nullptr && *same == part.second);
  });
  if (!other.parts.empty() && !options.overwrite) {
    return hinted(
        fail(ErrorCode::Refused, "{}: it already holds different data{}", location(),
             other.find(Bundle::kMain) != nullptr ? "" : " in its" + companions_of(other)),
        Remedy::Overwrite);
  }
  return SlotWrite{id_, std::move(whole), std::move(previous),
                   other.parts.empty() ? Backup::Skip : options.backup};
}

Result<std::vector<std::string>> Slot::belongings() const {
  return backend_->belongings(id_);
}

Result<void> Slot::check_move_from(const Slot& source) const {
  return noting_unchanged(backend_->check_move_from(source.identity()));
}

Result<void> Slot::wipe(const Bundle& current) const {
  return noting_unchanged(backend_->remove(id_, current));
}

void wipe_all(std::span<const std::pair<Slot, Bundle>> slots,
              const std::function<void(std::size_t, const Result<void>&)>& done) {
  for (std::size_t next = 0; next < slots.size();) {
    SaveBackend& backend = *slots[next].first.backend_;
    std::vector<SlotRemoval> removals;
    for (const auto& [slot, current] : slots.subspan(next)) {
      if (!removals.empty() && (slot.backend_.get() != &backend || !backend.traits().is_one_file)) {
        break;
      }
      removals.push_back({slot.id_, current});
    }
    for (const Result<void>& result : backend.remove_many(removals)) {
      done(next++, noting_unchanged(result));
    }
  }
}

Result<void> finish_move(const Slot& from, const Slot& to, const Bundle& bundle) {
  if (to.is_stream()) {
    return fail(ErrorCode::Usage, "{}: a stream cannot be read back, so {} was not deleted",
                to.location(), from.location());
  }
  const Error no_copy = fail(ErrorCode::Conflict, "{}: it holds no separate copy", to.location());
  const auto check_copy = [&]() -> Result<void> {
    SAVE_TRY(expected, to.backend_->stored_form(bundle, true));
    SAVE_TRY(stored, to.backend_->read(to.id_));
    const auto has = [&](const auto& part) {
      const Bytes* copy = stored->find(part.first);
      return copy != nullptr && *copy == part.second;
    };
    return stored && std::ranges::all_of(expected.parts, has) ? Result<void>() : no_copy;
  };
  if (const Result<void> copied = from.overlaps(to) ? no_copy : check_copy(); !copied) {
    Error error = copied.error();
    error.message += fmt::format(", so {} was not deleted", from.location());
    return error;
  }
  SAVE_CHECK(from.check_movable());
  SAVE_CHECK(to.check_move_from(from));
  SAVE_CHECK(noting_unchanged(from.backend_->remove_moved(from.id_, bundle)));
  // Check the copy again, since two locations can name the same row in ways that no backend
  // detects, such as through a view.
  const Result<void> still_there = check_copy();
  if (still_there) {
    return {};
  }
  // This error is never store-wide, so that it is not folded into a count of untouched slots.
  Error error = fail(still_there.error().code,
                     "{}: it was deleted, and then its copy could not be read ({}). ",
                     from.location(), still_there.error().message);
  if (const Result<WriteOutcome> put_back = from.put(bundle); !put_back) {
    error.message += fmt::format("Putting the save back failed too ({})", put_back.error().message);
    error.storage = StorageState::Unknown;
  } else {
    error.message +=
        "The save was put back, but any backup, run record or expiry that it had is lost";
  }
  return error;
}

}  // namespace save
