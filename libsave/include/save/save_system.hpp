// A game's save system: it gathers its owners' sections into one save, and hands them back.
//
// After a load, nothing of the playthrough before remains. After a save that reports no failure,
// everything is on disk. "The rule" in docs/reference/runtime.md says what that means and asks of a
// game.
//
// A section is replaced only by an owner that was given it, or that the game chose to start afresh.
// Any other stays in each later save byte for byte: one with no owner, one that is still pending,
// and one that failed to restore or to capture.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <future>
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
#include "save/validate.hpp"

namespace save {

/// Where a game saves, and when.
struct SaveBackendSettings {
  std::string active_backend = "local-file";  ///< The id of a SaveBackendProvider.
  /// By backend id, the location of a store: a folder, "sqlite:saves.db" and so on, with no slot. A
  /// relative path starts from the working directory at open().
  std::map<std::string, std::string> stores{{"local-file", "saves"}};
  /// Use "local-file" if the active backend is unknown or unavailable, where that would otherwise
  /// be an error. A server that does not answer is always an error, since the saves would otherwise
  /// diverge between two stores.
  bool fall_back = false;
  std::string slot = "savegame_slot_0";  ///< The active slot at first.
  int max_slots = 3;                     ///< Of numbered slots.
  bool load_on_start = true;             ///< See SaveSystem::start().
  bool save_on_exit = true;              ///< See SaveSystem::stop().
  bool pretty_print = true;              ///< Indent the root of a new save.
  std::string password{};                ///< Encrypts each save, and opens encrypted ones.
  bool compress = false;                 ///< Compresses each save with gzip, inside any encryption.
  int backups = 0;    ///< How many earlier saves of a slot are kept, as the slots NAME.backup-N.
  int autosaves = 0;  ///< How many slots NAME.autosave-N are used in turn by autosave().
  std::string format = "zoa";  ///< Or "cocoflow" or "bksavegame".
};

/// What a load menu shows of a save. It is stored at the save's start.
struct SlotSummary {
  friend bool operator==(const SlotSummary&, const SlotSummary&) = default;

  std::string display_name{};  ///< If it is empty, a numbered slot gets "Slot N".
  std::string text{};          ///< Any text, such as a to_payload().
  std::string thumbnail{};     ///< The bytes of an image file.
};

/// A row of a load menu.
struct SlotInfo {
  std::string name;                                  ///< As select_slot() takes it.
  std::string autosave_of{};                         ///< For an autosave, the name of its slot.
  std::chrono::system_clock::time_point saved_at{};  ///< The epoch if the save does not say.
  SlotSummary summary{};
  std::string problem{};  ///< Why the save cannot be read. Damage beyond its start may not be seen.
  std::string playthrough{};  ///< The same for all saves since one new game. It may be empty.
};

/// What a load did. A section that waits for its owner is PreservedNoOwner, and its detail says
/// why.
struct SAVE_API RestoreReport {
  std::vector<PackageSectionRestoreResult> sections;  ///< In the order of the save.
  std::vector<MigrationReplayResult> results;         ///< The steps that ran; see to_trace().
  std::vector<Finding> findings;                      ///< With an error for each failure.
  std::string slot{};  ///< The slot that was read. Empty after apply_root() and new_game().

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

/// The result of a background save. Poll it with wait_for(std::chrono::seconds(0)), or ignore it.
using BackgroundSave = std::shared_future<Result<CaptureReport>>;

/// For one thread. The calls that load, save or capture are not reentrant: they fail if an owner
/// makes one during another. Storage is opened again for each call, so a dropped connection fails
/// only that one. A call that uses storage or restores an owner first waits for any background
/// save.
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
  /// It waits for a background save.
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

  /// The store's saves and autosaves, by name, without their backups. It reads only the start of
  /// each, where the backend can. A store that does not exist yet has none.
  Result<std::vector<SlotInfo>> slots() const;
  /// Each save calls `summarize` on the game's thread, until the result is destroyed or another
  /// function takes its place. If it throws, the save has a warning and keeps its earlier summary.
  Registration set_summarizer(std::function<SlotSummary()> summarize);
  /// Moves a slot to a name that is free, with its retired list, numbered backups and autosaves.
  /// The active slot follows. What restore_backup() would have restored is deleted.
  Result<void> rename_slot(const std::string& from, const std::string& to);
  /// delete_save() for any slot or autosave. The active slot stays the same.
  Result<void> delete_slot(const std::string& name);

  /// With load_on_start, load() if the slot holds a save. Returns whether one was loaded.
  Result<bool> start();
  /// With save_on_exit, save(), and otherwise the result of a background save that is the latest
  /// save. Any failure, a single owner's too, is an Error. Its `storage` says whether the rest was
  /// written.
  Result<void> stop();

  /// Reads the active slot and its retired list, then apply_root(). An empty slot is NotFound.
  /// After an Error the game's state is untouched, and save() and retire() write to the slot that
  /// was active before select_slot(). To start afresh in the selected slot, call new_game().
  /// Storage is never changed.
  Result<RestoreReport> load();
  /// Loads the newest intact save among the active slot, its autosaves and its backups. The report
  /// names it, and has the warning `fell-back` for each newer one that is damaged or missing. The
  /// next save() then replaces the active slot. A save from a later build is an Error, as in
  /// load().
  Result<RestoreReport> load_newest_sound();
  /// capture_root(), then a write that is atomic, is read back, and keeps what it replaces for
  /// restore_backup(). One owner's failure is in the report, and the rest is saved. With OwnSave, a
  /// slot that holds any other save, or was changed by someone else, is Refused.
  Result<CaptureReport> save(Replace replace = Replace::OwnSave);
  /// save() in two halves: it gathers the owners' values, and another thread encodes and writes.
  BackgroundSave save_in_background(Replace replace = Replace::OwnSave);
  /// A background save into the oldest of the active slot's autosaves. It is Refused where save()
  /// would be.
  BackgroundSave autosave(Replace replace = Replace::OwnSave);
  /// Deletes the active slot with its backups, autosaves and retired list. The game's state stays,
  /// and stop() would save it again.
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
  /// there and ready. Sections fail one by one, in the report. If the root is not a valid save in
  /// the `format`, or cannot be migrated, that is an Error, and no owner is called. The playthrough
  /// goes on, so save() still replaces its slot; for a root from another one, call new_game()
  /// first.
  Result<RestoreReport> apply_root(const Document& root);
  /// As it was given to the last apply_root() or load() that succeeded, before any step.
  const std::optional<Document>& last_loaded_root() const;
  /// The report of that call, with what has been restored since.
  const RestoreReport& last_load() const;

  /// Project::with(), for a plugin that arrives after open(). If the step's owner is registered and
  /// failed to migrate, it is restored again; see last_load().
  Result<void> add_step(CodeStep step);
  /// save::validate(), with each registered owner's version as that of its section.
  Result<SaveCompatibilityReport> validate(const Document& root) const;

  /// Whether a save is held for owners that register later. Each registration gets its section
  /// once, as it was last loaded or captured.
  bool has_pending() const;
  /// Restores the owners and scene objects that have become ready, and the owners that wait for a
  /// parent which has not registered. See last_load() for the outcome.
  void deliver_pending();
  /// Discards what has not yet been restored from the loaded save: a late owner or object then
  /// starts afresh, and the next save replaces what it had. Most games never call this.
  void clear_pending();
  /// Leaves a section out of later saves, so that an owner that failed to restore or to reset can
  /// save again.
  Result<void> discard_section(const std::string& package_id);

  /// Marks a spawned instance's id as gone for good, and writes that to the active slot at once. If
  /// the write fails, that is an Error, though the id is retired for this run and the next save
  /// writes it. Outside a folder, an empty slot gets its list only with the first save; see
  /// retired_list_is_stored().
  Result<void> retire(const std::string& id);
  /// Takes an id off the list, in the same way.
  Result<void> unretire(const std::string& id);
  /// Empties the list, in the same way. The save stays.
  Result<void> forget_retired();
  /// Whether the id is on this playthrough's list.
  bool is_retired(const std::string& id) const;
  /// False while storage lacks a change that was made to the list in the active slot.
  bool retired_list_is_stored() const;

 private:
  friend class Scene;

  struct State;
  explicit SaveSystem(std::unique_ptr<State> state);
  std::uint64_t playthrough_number() const;  // Rises when one playthrough replaces another.
  bool is_saving() const;                    // Whether save() is what is calling the owners.

  std::unique_ptr<State> state_;
};

}  // namespace save
