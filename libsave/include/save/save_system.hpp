// A game's save system: it gathers its owners' sections into one ZOA save, and hands them back.
//
// After a load, nothing of the playthrough before remains. After a save that reports no failure,
// everything is on disk. "The rule" in docs/runtime.md says what that means and asks of a game.
//
// A section is replaced only by an owner that was given it, or that the game chose to start afresh.
// Any other stays in each later save byte for byte: one with no owner, one that is still pending,
// and one that failed to restore or to capture.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "save/backend.hpp"
#include "save/document.hpp"
#include "save/export.hpp"
#include "save/finding.hpp"
#include "save/migrate.hpp"
#include "save/owner.hpp"
#include "save/project.hpp"
#include "save/result.hpp"

namespace save {

/// Where a game saves, and when.
struct SaveBackendSettings {
  std::string active_backend = "local-file";  ///< The id of a SaveBackendProvider.
  /// By backend id, the location of a store: a folder, "sqlite:saves.db" and so on, with no slot. A
  /// relative path starts from the working directory at open().
  std::map<std::string, std::string> stores{{"local-file", "saves"}};
  /// Use "local-file" if the active backend is unknown or unavailable, where that would otherwise
  /// be an error. A server that does not answer is always an error, or saves would fork.
  bool fall_back = false;
  std::string slot = "savegame_slot_0";  ///< The active slot at first.
  int max_slots = 3;                     ///< Of numbered slots.
  bool load_on_start = true;             ///< See SaveSystem::start().
  bool save_on_exit = true;              ///< See SaveSystem::stop().
  bool pretty_print = true;              ///< Indent the root of a new save.
  std::string password{};                ///< Encrypts each save, and opens encrypted ones.
};

/// What a load did. A section that waits for its owner is PreservedNoOwner, and its detail says
/// why.
struct SAVE_API RestoreReport {
  std::vector<PackageSectionRestoreResult> sections;  ///< In the order of the save.
  std::vector<MigrationReplayResult> results;         ///< The steps that ran; see to_trace().
  std::vector<Finding> findings;                      ///< With an error for each failure.

  /// A line "SECTION: MESSAGE" for each error. Empty if there is none.
  std::string failures() const;
};

/// A root made from the owners' present state.
struct SAVE_API CaptureReport {
  Document root;
  std::vector<Finding> findings;  ///< With an error for each state that is not in the root.

  /// A line "SECTION: MESSAGE" for each error. Empty if there is none.
  std::string failures() const;
};

/// Whether a save may replace one that this playthrough neither loaded nor wrote.
enum class Replace : bool { OwnSave, AnySave };

/// For one thread. The calls that load, save or capture fail when an owner makes them from inside
/// one of them. Storage is opened anew for each call, so a dropped connection fails only that one.
class SAVE_API SaveSystem {
 public:
  /// Creates nothing in storage. `project` has the steps, from a file, from C++ or both, and
  /// `backends` any provider of the game's own.
  static Result<std::unique_ptr<SaveSystem>> open(SaveBackendSettings settings,
                                                  Project project = {},
                                                  SaveBackendRegistry backends = {});
  SaveSystem(const SaveSystem&) = delete;
  SaveSystem& operator=(const SaveSystem&) = delete;
  /// Saves nothing, since the owners may be gone and a failure could not be reported. Call stop().
  ~SaveSystem();

  /// Where owners register.
  SaveOwnershipRegistry& owners();
  /// As given, but with the backend and the slot that are now in use.
  const SaveBackendSettings& settings() const;
  /// Why "local-file" stands in for the backend that was asked for. Empty if it does not.
  const std::string& fall_back_reason() const;
  /// The active slot as savetool takes it, with no password.
  Result<std::string> location() const;

  /// Makes "savegame_slot_N" the active slot. Fails, and changes nothing, unless 0 <= N <
  /// max_slots.
  Result<void> select_slot(int index);
  /// Makes a named slot the active one. Neither form reads or writes: the playthrough goes on, and
  /// is saved there, until load() or new_game().
  Result<void> select_slot(const std::string& name);

  /// With load_on_start, load() if the slot holds a save. Returns whether one was loaded.
  Result<bool> start();
  /// With save_on_exit, save(). Any failure, a single owner's too, is an Error. Its
  /// `storage` says whether the rest was written.
  Result<void> stop();

  /// Reads the active slot and its retired list, then apply_root(). An empty slot is NotFound.
  /// After an Error the game's state is untouched, and save() and retire() write to the slot that
  /// was active before select_slot(). To start afresh in the selected slot, call new_game().
  /// Storage is never changed.
  Result<RestoreReport> load();
  /// capture_root(), then a write that is whole or absent, is read back, and keeps what it replaces
  /// for restore_backup(). One owner's failure is in the report, and the rest is saved. With
  /// OwnSave, a slot that holds any other save, or was changed by someone else, is Refused.
  Result<CaptureReport> save(Replace replace = Replace::OwnSave);
  /// Deletes the active slot with its backups and retired list. The game's state stays, and stop()
  /// would save it again.
  Result<void> delete_save();
  /// Slot::restore() on the active slot, as when its save is damaged or missing. Call load() next.
  /// NotFound if there is no backup.
  Result<void> restore_backup();
  /// Starts another playthrough: forgets the loaded save and the retired ids, and resets each
  /// owner. Storage is not touched. An owner's failure is in the report.
  Result<RestoreReport> new_game();

  /// Asks each owner for its state, and writes nothing. Call it just before registrations end.
  Result<CaptureReport> capture_root();
  /// Migrates the root and makes it pending, then migrates and restores each section whose owner is
  /// there and ready. Sections fail one by one, in the report. If the root is no sound ZOA save or
  /// cannot be migrated, that is an Error, and no owner is called. The playthrough goes on, so
  /// save() still replaces its slot; for a root from another one, call new_game() first.
  Result<RestoreReport> apply_root(const Document& root);
  /// As it was given to the last apply_root() or load() that succeeded, before any step.
  const std::optional<Document>& last_loaded_root() const;
  /// The report of that call, with what has been restored since.
  const RestoreReport& last_load() const;

  /// Whether a save is held for owners that register later. Each registration gets its section
  /// once, as it was last loaded or captured.
  bool has_pending() const;
  /// Restores the owners that have become ready, or that wait for a parent which has not
  /// registered. See last_load() for the outcome.
  void deliver_pending();
  /// Gives up what nobody has taken from the loaded save yet: a late owner or object then starts
  /// afresh, and the next save replaces what it had. Most games never call this.
  void clear_pending();
  /// Leaves a section out of later saves, so that an owner that failed to restore or to reset can
  /// save again.
  Result<void> discard_section(const std::string& package_id);

  /// Marks a spawned instance's id as gone for good, and writes that to the active slot at once. If
  /// the write fails, that is an Error, though the id is retired for this run and the next save
  /// writes it. While the slot is empty there is nothing to write until the first save.
  Result<void> retire(const std::string& id);
  /// Takes an id off the list, in the same way.
  Result<void> unretire(const std::string& id);
  /// Empties the list, in the same way. The save stays.
  Result<void> forget_retired();
  /// Whether the id is on this playthrough's list.
  bool is_retired(const std::string& id) const;

 private:
  friend class Scene;

  struct State;
  explicit SaveSystem(std::unique_ptr<State> state);
  std::uint64_t playthrough_number() const;  // Rises when one playthrough replaces another.
  bool is_saving() const;                    // Whether save() is what is calling the owners.

  std::unique_ptr<State> state_;
};

}  // namespace save
