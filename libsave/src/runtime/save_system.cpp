// Opening a save system, choosing its slot, and loading.
#include "save/save_system.hpp"

#include <algorithm>
#include <utility>

#include "backends/location.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "runtime/slots/existing_save.hpp"
#include "runtime/slots/generations.hpp"
#include "runtime/system_state.hpp"

namespace save {
namespace {

constexpr const char* kDefaultBackend = "local-file";

const SaveBackendProvider* provider_of(const SaveBackendRegistry& backends, const std::string& id) {
  const auto found = std::ranges::find(backends.providers(), id, &SaveBackendProvider::id);
  return found == backends.providers().end() ? nullptr : &*found;
}

std::string why_unusable(const SaveBackendRegistry& backends, const std::string& id) {
  if (const SaveBackendProvider* provider = provider_of(backends, id)) {
    const auto asked = guarded([&] { return Result<std::string>(provider->unavailable_reason()); });
    const std::string reason = asked ? *asked : asked.error().message;
    return reason.empty() ? "" : fmt::format("the backend {} is unavailable: {}", id, reason);
  }
  std::vector<std::string> ids(backends.providers().size());
  std::ranges::transform(backends.providers(), ids.begin(), &SaveBackendProvider::id);
  return fmt::format("there is no backend \"{}\"{}; the backends are {}", id, suggestion(id, ids),
                     listed(ids));
}

Result<void> check_store(const SaveBackendSettings& settings, const SaveBackendProvider& provider) {
  const auto store = settings.stores.find(provider.id);
  if (store == settings.stores.end()) {
    return fail(ErrorCode::Usage, "the settings have no store for the backend {}", provider.id);
  }
  const std::string& text = store->second;
  const bool is_secure_redis = provider.scheme == "redis" && text.starts_with("rediss:");
  if (!text.starts_with('@') && !is_secure_redis &&
      (has_scheme(text) ? text.substr(0, text.find(':')) : "file") != provider.scheme) {
    return fail(ErrorCode::Usage, "{}: a store of the backend {} starts with \"{}:\"", redact(text),
                provider.id, provider.scheme);
  }
  return {};
}

}  // namespace

void SaveSystem::State::confirm_selected_slot() {
  slot_before.reset();
  load_failed = false;
  has_kept_copy = false;
}

void SaveSystem::State::end_playthrough() {
  playthrough.forget_saves();
  // Ids that the game retires before it has started are kept, and apply to the first save that it
  // loads.
  if (started) {
    playthrough.retired = {};
    ++playthrough_number;
  }
}

Result<bool> SaveSystem::State::load(bool must_exist) {
  SAVE_CHECK(become_idle());
  load_failed = true;
  const std::string& name = storage.settings.slot;
  SAVE_TRY(loaded, in_store(StorageState::Unchanged,
                            [&](const GameStore& store) -> Result<std::optional<LoadedSave>> {
                              SAVE_TRY(place, store.read(name));
                              if (must_exist || place.save() != nullptr ||
                                  (place.current && place.current->has_log())) {
                                SAVE_TRY(prepared, prepare_load(store, name, place));
                                return std::optional(std::move(prepared));
                              }
                              SAVE_TRY(relatives, relatives_of(store, name));
                              SAVE_CHECK(check_no_generations(store, name, relatives));
                              SAVE_TRY(has_early_list, place.current ? place.is_unused() : false);
                              playthrough.retired.absorb(
                                  name, has_early_list ? *place.current : Bundle());
                              return std::optional<LoadedSave>();
                            }));
  if (loaded) {
    SAVE_CHECK(enter(std::move(*loaded)));
    return true;
  }
  confirm_selected_slot();
  started = true;
  session.deliver(false);
  return false;
}

// A playthrough that is loaded from an autosave or a backup continues in the main slot.
Result<void> SaveSystem::State::enter(LoadedSave loaded) {
  const std::string main = split_slot_name(loaded.name, storage.settings).main;
  SAVE_TRY(home, main == loaded.name && !loaded.is_own_backup
                     ? loaded.place
                     : in_store(StorageState::Unchanged,
                                [&](const GameStore& store) { return store.read(main); }));
  if (!playthrough.owns(loaded.name, loaded.place)) {
    end_playthrough();
  }
  playthrough.mark_own(loaded.name, *loaded.place.save());
  playthrough.allow_replacing(main, home);
  playthrough.retired.load(loaded.name, *loaded.place.current);
  storage.settings.slot = main;
  confirm_selected_slot();
  started = true;
  session.apply(loaded.root, std::move(loaded.prepared));
  session.report().slot = loaded.name;
  return {};
}

SaveSystem::SaveSystem(std::unique_ptr<State> state) : state_(std::move(state)) {}

SaveSystem::~SaveSystem() = default;

Result<std::unique_ptr<SaveSystem>> SaveSystem::open(SaveBackendSettings settings, Project project,
                                                     SaveBackendRegistry backends) {
  std::string reason = why_unusable(backends, settings.active_backend);
  if (!reason.empty()) {
    if (!settings.fall_back) {
      return Error{ErrorCode::Unavailable, reason};
    }
    settings.active_backend = kDefaultBackend;
  }
  SAVE_CHECK(check_store(settings, *provider_of(backends, settings.active_backend)));
  SAVE_TRY(format, root_format(settings.format));
  std::string home = anchored(settings.stores.at(settings.active_backend), backends);
  auto state = std::make_unique<State>(Storage{std::move(settings), std::move(home),
                                               std::move(backends), format, std::move(project)});
  state->fall_back_reason = std::move(reason);
  return std::unique_ptr<SaveSystem>(new SaveSystem(std::move(state)));
}

SaveOwnershipRegistry& SaveSystem::owners() {
  return state_->session.owners();
}

const SaveBackendSettings& SaveSystem::settings() const {
  return state_->storage.settings;
}

const std::string& SaveSystem::fall_back_reason() const {
  return state_->fall_back_reason;
}

Result<std::string> SaveSystem::location() const {
  return state_->in_store(StorageState::Unchanged,
                          [&](const GameStore& store) -> Result<std::string> {
                            SAVE_TRY(slot, store.slot(settings().slot));
                            return slot.location();
                          });
}

Result<void> SaveSystem::select_slot(int index) {
  if (index < 0 || index >= settings().max_slots) {
    return fail(ErrorCode::Usage, "there is no slot {}: max_slots is {}, and the first is 0", index,
                settings().max_slots);
  }
  return select_slot(fmt::format("savegame_slot_{}", index));
}

Result<void> SaveSystem::select_slot(const std::string& name) {
  State& state = *state_;
  SAVE_CHECK(state.become_idle());
  if (name.empty()) {
    return fail(ErrorCode::Usage, "a slot needs a name");
  }
  const std::string own_slot = state.own_slot();
  state.confirm_selected_slot();
  if (state.session.begun() || !state.playthrough.own_saves.empty()) {
    state.slot_before = own_slot;
  }
  state.storage.settings.slot = name;
  return {};
}

Result<std::vector<SlotInfo>> SaveSystem::slots() const {
  SAVE_TRY(rows, state_->in_store(StorageState::Unchanged, [&](const GameStore& store) {
    return store.describe_slots([&](const std::string& name) {
      return split_slot_name(name, settings()).kind != Generation::Backup;
    });
  }));
  for (SlotInfo& row : rows) {
    const SlotName name = split_slot_name(row.name, settings());
    row.autosave_of = name.kind == Generation::Autosave ? name.main : "";
  }
  return std::move(rows);
}

Result<bool> SaveSystem::start() {
  SAVE_CHECK(state_->become_idle());
  return settings().load_on_start ? state_->load(false) : Result<bool>(false);
}

Result<RestoreReport> SaveSystem::load() {
  SAVE_CHECK(state_->load(true));
  return last_load();
}

Result<RestoreReport> SaveSystem::load_newest_sound() {
  State& state = *state_;
  SAVE_CHECK(state.become_idle());
  state.load_failed = true;
  SAVE_TRY(loaded, state.in_store(StorageState::Unchanged, [&](const GameStore& store) {
    return find_newest_sound(store, split_slot_name(settings().slot, settings()).main);
  }));
  SAVE_CHECK(state.enter(std::move(loaded)));
  return last_load();
}

Result<RestoreReport> SaveSystem::new_game() {
  SAVE_CHECK(state_->become_idle());
  state_->confirm_selected_slot();
  state_->started = true;
  state_->end_playthrough();
  state_->session.restart();
  return last_load();
}

Result<RestoreReport> SaveSystem::apply_root(const Document& root) {
  SAVE_CHECK(state_->become_idle());
  SAVE_TRY(prepared, migrate_root(root, state_->storage.project, settings().format));
  state_->confirm_selected_slot();
  state_->started = true;
  state_->session.apply(root, std::move(prepared));
  return last_load();
}

Result<void> SaveSystem::add_step(CodeStep step) {
  SAVE_CHECK(state_->become_idle());
  SAVE_CHECK(state_->session.add_step(std::move(step)));
  state_->storage.project = state_->session.project();
  return {};
}

Result<SaveCompatibilityReport> SaveSystem::validate(const Document& root) const {
  SAVE_CHECK(check_format(root, settings().format));
  return state_->session.validate(root);
}

const std::optional<Document>& SaveSystem::last_loaded_root() const {
  return state_->session.loaded();
}

const RestoreReport& SaveSystem::last_load() const {
  return state_->session.report();
}

bool SaveSystem::has_pending() const {
  return state_->session.has_pending();
}

void SaveSystem::deliver_pending() {
  state_->session.deliver(true);
}

void SaveSystem::clear_pending() {
  state_->wait();
  state_->session.clear_pending();
}

Result<void> SaveSystem::discard_section(const std::string& package_id) {
  SAVE_CHECK(state_->become_idle());
  return state_->session.discard(package_id);
}

std::uint64_t SaveSystem::playthrough_number() const {
  return state_->playthrough_number;
}

bool SaveSystem::is_saving() const {
  return state_->session.is_saving();
}

}  // namespace save
