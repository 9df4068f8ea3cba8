// The calls of a save system that capture or change storage.
#include <system_error>
#include <utility>

#include "base/error.hpp"
#include "runtime/slots/generations.hpp"
#include "runtime/system_state.hpp"

namespace save {
namespace {

BackgroundSave failed_at_once(Error error) {
  std::promise<Result<CaptureReport>> promise;
  promise.set_value(std::move(error));
  return promise.get_future().share();
}

}  // namespace

void SaveSystem::State::wait() {
  if (const std::unique_ptr<Job> done = std::move(job)) {
    background.wait();
    playthrough = std::move(done->playthrough);
    has_kept_copy = done->request.has_kept_copy;
    session.accept(std::move(done->capture), done->is_saved);
  }
}

std::string SaveSystem::State::slot_to_write() {
  wait();
  if (!load_failed || !slot_before) {
    confirm_selected_slot();
  }
  return own_slot();
}

SaveRequest SaveSystem::State::request_for(Replace replace, bool is_autosave) {
  if (replace == Replace::AnySave) {
    confirm_selected_slot();  // The player has agreed to replace the slot that failed to load.
  }
  started = true;
  const std::string slot = slot_to_write();
  return {slot, replace, is_autosave, slot == storage.settings.slot, has_kept_copy};
}

Capture SaveSystem::State::gather_for_save() {
  const auto summarize = summarizer.lock();
  return session.gather(OwnerSession::Purpose::Save, summarize ? *summarize : nullptr);
}

BackgroundSave SaveSystem::State::start_job(Replace replace, bool is_autosave) {
  if (const Result<void> idle = become_idle(); !idle) {
    return failed_at_once(idle.error());
  }
  SaveRequest request = request_for(replace, is_autosave);
  Capture capture = gather_for_save();
  auto next =
      std::make_unique<Job>(Job{storage, playthrough, std::move(request), std::move(capture)});
  const auto run = [&work = *next] {
    Result<CaptureReport> report = write_save(work.storage, work.playthrough, work.request,
                                              [&]() -> Capture& { return work.capture; });
    work.is_saved = static_cast<bool>(report);
    work.capture.base.reset();
    return report;
  };
  try {
    background = std::async(std::launch::async, run).share();
  } catch (const std::system_error& error) {
    background = failed_at_once(
        fail(ErrorCode::Unavailable, "no thread could be started: {}", error.what()));
  }
  job = std::move(next);
  return background;
}

Registration SaveSystem::set_summarizer(std::function<SlotSummary()> summarize) {
  auto held = std::make_shared<std::function<SlotSummary()>>(std::move(summarize));
  state_->summarizer = held;
  return Registration([held] {});
}

Result<CaptureReport> SaveSystem::save(Replace replace) {
  State& state = *state_;
  SAVE_CHECK(state.become_idle());
  state.background = {};
  SaveRequest request = state.request_for(replace, false);
  std::optional<Capture> capture;
  Result<CaptureReport> report =
      write_save(state.storage, state.playthrough, request,
                 [&]() -> Capture& { return capture.emplace(state.gather_for_save()); });
  state.has_kept_copy = request.has_kept_copy;
  if (capture) {
    state.session.accept(std::move(*capture), static_cast<bool>(report));
  }
  return report;
}

BackgroundSave SaveSystem::save_in_background(Replace replace) {
  return state_->start_job(replace, false);
}

BackgroundSave SaveSystem::autosave(Replace replace) {
  return settings().autosaves > 0
             ? state_->start_job(replace, true)
             : failed_at_once(fail(ErrorCode::Usage, "the setting `autosaves` must be above 0"));
}

Result<void> SaveSystem::stop() {
  state_->wait();
  if (!settings().save_on_exit && !state_->background.valid()) {
    return {};
  }
  SAVE_TRY(report, settings().save_on_exit ? save() : std::exchange(state_->background, {}).get());
  if (const Finding* error = first_error(report.findings)) {
    return Error{ErrorCode::Refused, report.failures(), error->section, {}, StorageState::Changed};
  }
  return {};
}

Result<CaptureReport> SaveSystem::capture_root() {
  State& state = *state_;
  SAVE_CHECK(state.become_idle());
  Capture capture = state.session.gather(OwnerSession::Purpose::Handover);
  const Result<Document> plain =
      capture.encode(*state.storage.format, state.storage.project, settings().pretty_print);
  Result<CaptureReport> report = plain ? capture.finish(*plain, settings()) : plain.error();
  state.session.accept(std::move(capture), false);
  return report;
}

Result<void> SaveSystem::delete_save() {
  SAVE_CHECK(delete_slot(settings().slot));
  state_->confirm_selected_slot();
  return {};
}

Result<void> SaveSystem::delete_slot(const std::string& name) {
  SAVE_CHECK(state_->become_idle());
  SAVE_CHECK(state_->in_store(StorageState::Unknown, [&](const GameStore& store) {
    return delete_with_relatives(store, name);
  }));
  Playthrough& playthrough = state_->playthrough;
  const auto is_deleted = [&](const std::string& slot) {
    return slot == name || split_slot_name(slot, settings()).main == name;
  };
  std::erase_if(playthrough.own_saves, [&](const auto& entry) { return is_deleted(entry.first); });
  if (is_deleted(playthrough.latest)) {
    playthrough.latest.clear();
  }
  return {};
}

Result<void> SaveSystem::rename_slot(const std::string& from, const std::string& to) {
  State& state = *state_;
  SAVE_CHECK(state.become_idle());
  return state.in_store(StorageState::Unknown, [&](const GameStore& store) {
    // `from` may refer to the active slot's name, which changes.
    return rename_with_relatives(store, std::string(from), to,
                                 [&](const std::string& old_name, const std::string& new_name) {
                                   state.playthrough.rename(old_name, new_name);
                                   if (state.slot_before == old_name) {
                                     state.slot_before = new_name;
                                   }
                                   if (settings().slot == old_name) {
                                     state.storage.settings.slot = new_name;
                                   }
                                 });
  });
}

Result<void> SaveSystem::restore_backup() {
  SAVE_CHECK(state_->become_idle());
  return state_->in_store(StorageState::Unknown, [&](const GameStore& store) -> Result<void> {
    SAVE_TRY(slot, store.slot(settings().slot));
    return slot.restore();
  });
}

Result<void> SaveSystem::retire(const std::string& id) {
  const std::string slot = state_->slot_to_write();
  Playthrough& playthrough = state_->playthrough;
  for (const std::string& name : playthrough.slots_with_list(slot, settings())) {
    SAVE_CHECK(playthrough.retired.retire(name, id));
  }
  const Result<void> written = playthrough.write_retired(state_->storage, slot, false);
  return written ? written
                 : within(id + " is retired for this run, but a later one could bring it back",
                          written.error());
}

Result<void> SaveSystem::unretire(const std::string& id) {
  const std::string slot = state_->slot_to_write();
  Playthrough& playthrough = state_->playthrough;
  for (const std::string& name : playthrough.slots_with_list(slot, settings())) {
    playthrough.retired.unretire(name, id);
  }
  return playthrough.write_retired(state_->storage, slot, false);
}

Result<void> SaveSystem::forget_retired() {
  const std::string slot = state_->slot_to_write();
  state_->playthrough.retired.forget();
  return state_->playthrough.write_retired(state_->storage, slot, true);
}

bool SaveSystem::is_retired(const std::string& id) const {
  return state_->playthrough.retired.contains(id);
}

bool SaveSystem::retired_list_is_stored() const {
  state_->wait();
  const Playthrough& playthrough = state_->playthrough;
  return !playthrough.retired.has_unwritten(
      playthrough.slots_with_list(state_->own_slot(), settings()).front());
}

}  // namespace save
