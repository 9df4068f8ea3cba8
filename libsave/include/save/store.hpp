// Loads, writes, copies and deletes saves, on any backend.
//
// A write is atomic, happens only if the slot still holds what was read, and is read back. After a
// failure, Error::storage says whether the slot changed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "save/backend.hpp"
#include "save/bytes.hpp"
#include "save/document.hpp"
#include "save/export.hpp"
#include "save/project.hpp"
#include "save/result.hpp"

namespace save {

/// What a write that succeeded did.
enum class WriteOutcome : std::uint8_t {
  Created,
  Replaced,
  Unchanged,  ///< The slot held these bytes already, so nothing was written.
};

/// The stable spelling used in reports.
SAVE_API std::string_view to_string(WriteOutcome outcome);

/// What a restore replaced.
enum class RestoreOutcome : std::uint8_t {
  Swapped,          ///< The save is now the backup, so another restore undoes this one.
  ReplacedDamaged,  ///< The damaged bytes are kept beside the backup.
  ReplacedMissing,
};

/// By default, put() replaces nothing.
struct PutOptions {
  bool overwrite = false;  ///< Without it, a slot that holds other data is refused.
  Backup backup = Backup::Keep;
};

/// What a sweep did to a slot.
struct RunRecord {
  std::string run;
  std::optional<Bundle> before{};  ///< What the run replaced. None after a later write.
};

/// One save's place in a store. It shares its Store's backend, so both stay on one thread.
class SAVE_API Slot {
 public:
  /// Keeps the backend alive. Most programs get their slots from a Store.
  Slot(std::shared_ptr<SaveBackend> backend, SlotId id);

  const SlotId& id() const { return id_; }
  /// Can be given to Store::open.
  std::string location() const;
  /// A pipe, which is read or written once.
  bool is_stream() const { return backend_->traits().stream; }
  /// See SaveBackend::identity.
  std::vector<std::string> identity() const { return backend_->identity(id_); }
  /// Whether writing to one of the two would change the other.
  bool overlaps(const Slot& other) const;

  /// A missing slot is an error that names the slots that exist.
  Result<Bundle> read() const;
  /// Document::parse under the slot's location as its name. If the save is damaged, the error also
  /// points to any intact backup beside it.
  Result<Document> parse(const Bundle& bundle, ReadOptions options = {}) const;
  /// read(), then parse().
  Result<Document> load(ReadOptions options = {}) const;

  /// Replaces `previous`, which the caller read from this slot, and keeps it as the backup. Here
  /// and in put(), a damaged or missing save never takes the place of an intact backup. A caller
  /// that has parsed `previous` can say so with `previous_is_sound`, which saves parsing it again.
  Result<WriteOutcome> replace(const Bundle& previous, const Bundle& next,
                               bool previous_is_sound = false) const;
  /// Writes to a slot that the caller has not read. Companions that `next` lacks are removed.
  Result<WriteOutcome> put(const Bundle& next, const PutOptions& options = {}) const;
  /// Swaps the slot with its backup. Refused if the slot has changed since we wrote it, unless it
  /// is now damaged or missing and the backup is intact.
  Result<void> restore() const;
  /// The same as restore(), but it says what it replaced.
  Result<RestoreOutcome> restore_backup() const;

  /// The last sweep with a `run` that replaced this slot, which holds `current`. None if there was
  /// none, or if it has been undone.
  Result<std::optional<RunRecord>> last_run(const Bundle& current) const;

  /// Everything that wipe() would delete.
  Result<std::vector<std::string>> belongings() const;
  /// Refused if wipe() would delete data that a copy of the slot does not hold.
  Result<void> check_movable() const { return backend_->check_movable(id_); }
  /// Refused if deleting `source` could delete a copy in this slot too, as it would on a replica.
  Result<void> check_move_from(const Slot& source) const;
  /// For a dry run: refused if the slot is known to be unable to store `next` unchanged. It writes
  /// nothing.
  Result<void> check_storable(const Bundle& next) const {
    return backend_->check_storable(id_, next);
  }
  /// Deletes the slot and its backups, if it still holds `current`.
  Result<void> wipe(const Bundle& current) const;

 private:
  static bool holds_save(const Bundle& bundle);
  bool is_damaged_or_missing(const std::optional<Bundle>& held) const;
  // The slot's backup, if that is intact and `held` is not.
  Result<std::optional<Bundle>> backup_in_place_of(const std::optional<Bundle>& held) const;
  Result<SlotWrite> keeping_sound_backup(SlotWrite write) const;
  Error with_restore_hint(Error error) const;
  Error with_sound_copies_named(Error error, const ReadOptions& options) const;
  Result<Bundle> as_save(std::optional<Bundle> found) const;
  Result<std::optional<Bundle>> read_for_put() const;
  Result<SlotWrite> prepare_put(std::optional<Bundle> previous, const Bundle& next,
                                const PutOptions& options) const;
  Result<WriteOutcome> commit(const SlotWrite& write) const;
  Result<WriteOutcome> verify_written(const SlotWrite& write, const Result<void>& written) const;
  Error missing(const std::optional<Bundle>& leftovers) const;

  friend class Batches;
  friend struct SlotAccess;
  friend class Store;
  friend class Sweep;
  friend SAVE_API void wipe_all(std::span<const std::pair<Slot, Bundle>> slots,
                                const std::function<void(std::size_t, const Result<void>&)>& done);
  friend SAVE_API Result<void> finish_move(const Slot& from, const Slot& to, const Bundle& bundle);

  std::shared_ptr<SaveBackend> backend_;
  SlotId id_;
  ReadOptions keys_;  // The password and the project, with which to judge a save.
  bool copied_from_own_backup_ = false;  // Then put() must not count the .bak as stale.
};

/// `max_size` is the most that a slot may hold, with its companions.
struct OpenOptions {
  std::size_t max_size = kDefaultMaxSize;
  bool expect_store = false;  ///< A path that does not exist yet is meant as a folder.
  std::string password{};     ///< Without it, an encrypted save cannot be recognised as damaged.
  /// Called with each warning about the store as a whole, on the thread that uses it. May be empty.
  std::function<void(const std::string&)> warn{};
};

/// What select() found.
struct Selection {
  std::vector<Slot> slots;
  std::vector<std::string> skipped;  ///< What lies in the store and is not a save.
};

/// What local_saves() found.
struct LocalSaves {
  std::vector<Slot> saves;
  std::vector<Slot> doubtful;  ///< Plain JSON or XML, or damaged: they may be settings.
};

/// An opened location: one slot, or a store of many. docs/reference/storage.md has the syntax.
class SAVE_API Store {
 public:
  /// Creates nothing. `project` supplies the locations that start with `@`.
  static Result<Store> open(std::string_view location, const Project& project = {},
                            const OpenOptions& options = {},
                            const SaveBackendRegistry& registry = {});

  /// The location, with any password masked.
  const std::string& name() const { return name_; }
  /// False for a whole store.
  bool names_one_slot() const { return backend_->named_slot().has_value(); }
  /// The path of a store that is a folder of files. None for any other location.
  std::optional<std::string> folder() const;
  /// The slot that the location names. For a store, an error that lists its slots.
  Result<Slot> slot() const;
  /// The slot of this name, whether or not it holds a save. Fails if the store cannot hold the
  /// name, or if the location names a slot itself.
  Result<Slot> slot(const std::string& name) const;
  /// The named slot, or those of the store whose name or file name matches one of the globs (all,
  /// if there is none). Selecting nothing is an error.
  Result<Selection> select(const std::vector<std::string>& globs = {}) const;
  /// For a folder: all that lies in it and below it, by relative path, apart from `slots` and their
  /// companions, savetool's backups and `.git`. A subfolder is listed itself only if it is empty.
  /// With globs, the path, the file name or the name without its extension must match one.
  Result<std::vector<std::string>> other_files(const std::vector<Slot>& slots,
                                               const std::vector<std::string>& globs = {}) const;
  /// Where each of `sources` belongs in this location. Fails if two would share a slot, or if any
  /// would overwrite a source.
  Result<std::vector<Slot>> place(const std::vector<Slot>& sources) const;

  /// For a game's folder: its saves, and those among the keys of its prefs files and of `prefs`.
  /// With globs, exactly those that match one. A prefs file itself is never among them.
  Result<LocalSaves> local_saves(const std::vector<std::string>& globs = {},
                                 const std::vector<Store>& prefs = {}) const;

  /// Runs `reads`, which changes nothing. What it reads from this store's slots may all come from
  /// one moment, so that a store that is one file is not read again for each slot.
  void read_together(const std::function<void()>& reads) const { backend_->read_together(reads); }

  /// Whether a slot of this store may hold a game's settings rather than a save. Such a slot should
  /// be deleted or rewritten only if the user has selected it by name.
  bool may_be_settings(const Bundle& bundle) const;
  /// The same, and also true for a packed file whose name does not say that it is a save, such as
  /// `copy.json.gz`. If the caller has parsed the bundle, `format` is the document's.
  bool may_be_settings(const Slot& slot, const Bundle& bundle, std::string_view format = {}) const;
  /// False for a file that is clearly not even a damaged save, such as a log or a program.
  bool may_be_save(const Slot& slot, const Bundle& bundle) const;

 private:
  friend class Batches;
  friend class Sweep;

  Store(std::shared_ptr<SaveBackend> backend, std::string name, ReadOptions keys);

  Slot slot_for(SlotId id) const;
  Result<std::vector<SlotId>> incoming_ids(const std::vector<Slot>& sources) const;
  Result<Slot> place_one(const Slot& source, SlotId incoming) const;
  // As place(), but a slot whose name this store refuses fails alone.
  Result<std::vector<Result<Slot>>> place_each(const std::vector<Slot>& sources) const;

  std::shared_ptr<SaveBackend> backend_;
  std::string name_;
  ReadOptions keys_;  // The password and the project, with which to judge a save.
};

/// Deletes `from`, which holds `bundle`, once `to` has been read and found to hold all of it too.
/// If `to` cannot be read again after that, `bundle` is put back, but no backup or expiry is.
SAVE_API Result<void> finish_move(const Slot& from, const Slot& to, const Bundle& bundle);

/// What Slot::load() gives for each of two saves that are to be compared. They are read on two
/// threads if `jobs` allows, so they must not be of one Store. What the second shares with
/// the first is not parsed again, if it is JSON or XML.
SAVE_API std::pair<Result<Document>, Result<Document>> load_pair(const Slot& first,
                                                                 ReadOptions first_options,
                                                                 const Slot& second,
                                                                 ReadOptions second_options,
                                                                 std::size_t jobs = 1);

/// Slot::wipe() for each slot and what it holds, with a call of `done` for each index in order. A
/// store that is one file is rewritten once for all its slots that follow one another here.
SAVE_API void wipe_all(std::span<const std::pair<Slot, Bundle>> slots,
                       const std::function<void(std::size_t, const Result<void>&)>& done);

/// `location` with any password masked. The result depends on the environment: WORD in
/// redis://WORD@HOST is masked unless a password comes from elsewhere, and so is the value of a
/// password-env or password-file that names no variable or file.
SAVE_API std::string redact(std::string_view location);

}  // namespace save
