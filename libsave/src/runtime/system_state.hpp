// Connects a game's OwnerSession to its slots in storage. save_system.cpp has the calls that open
// and load, and system_saves.cpp those that write.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/guarded.hpp"
#include "runtime/owner_session.hpp"
#include "runtime/slots/loading.hpp"
#include "runtime/slots/saving.hpp"

namespace save {

// Without SAVE_HIDDEN, this struct would be exported along with SaveSystem.
struct SAVE_HIDDEN SaveSystem::State {
  /// A background save works on copies, which wait() takes back. So the game's thread can go on
  /// reading the originals with no lock.
  struct Job {
    Storage storage;
    Playthrough playthrough;
    SaveRequest request;
    Capture capture;
    bool is_saved = false;
  };

  explicit State(Storage where)
      : storage(std::move(where)),
        session(storage.project, storage.format == &kBksavegameRoots, [this] { wait(); }) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() { wait(); }

  /// Waits for a background save, and applies its results to this state.
  void wait();
  /// Calls wait(), and then fails if an owner is being called.
  Result<void> become_idle() {
    wait();
    return session.check_idle();
  }
  /// Waits, and gives the opened store to `call`.
  template <class Call>
  std::invoke_result_t<Call, const GameStore&> in_store(StorageState if_it_throws,
                                                        const Call& call) {
    wait();
    return in_backend(if_it_throws, [&]() -> std::invoke_result_t<Call, const GameStore&> {
      SAVE_TRY(store, GameStore::open(storage));
      return call(store);
    });
  }

  /// The slot that the playthrough belongs to. After a failed load, that is not the selected one.
  std::string own_slot() const {
    return load_failed && slot_before ? *slot_before : storage.settings.slot;
  }
  /// Like own_slot(), but for a write. It also confirms the selected slot, unless that failed to
  /// load.
  std::string slot_to_write();
  void confirm_selected_slot();
  void end_playthrough();

  /// Returns whether the slot held a save.
  Result<bool> load(bool must_exist);
  Result<void> enter(LoadedSave loaded);

  SaveRequest request_for(Replace replace, bool is_autosave);
  BackgroundSave start_job(Replace replace, bool is_autosave);
  Capture gather_for_save();

  Storage storage;
  std::string fall_back_reason;
  OwnerSession session;
  Playthrough playthrough;
  std::weak_ptr<std::function<SlotSummary()>> summarizer;
  std::unique_ptr<Job> job;
  BackgroundSave background;  ///< Set if the latest save ran in the background.
  /// The active slot before a select_slot() that nothing has used yet.
  std::optional<std::string> slot_before;
  bool load_failed = false;    ///< A load has failed since that select_slot().
  bool has_kept_copy = false;  ///< A copy of the save in `slot_before` has been set aside.
  bool started = false;
  std::uint64_t playthrough_number = 0;
};

}  // namespace save
