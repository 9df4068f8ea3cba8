// Connects a game's OwnerSession to its slots in storage.
#include "save/save_system.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "backends/location.hpp"
#include "base/error.hpp"
#include "base/guarded.hpp"
#include "base/hash.hpp"
#include "base/strings.hpp"
#include "os/files.hpp"
#include "runtime/existing_save.hpp"
#include "runtime/owner_session.hpp"
#include "runtime/retired_ids.hpp"
#include "runtime/slot_choice.hpp"
#include "save/retired.hpp"
#include "save/store.hpp"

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

// A game may change its working directory, and its saves must not follow.
std::string anchored(const std::string& store, const SaveBackendRegistry& backends) {
  Result<Location> location = parse_location(store);
  if (!location || store.starts_with('@') || location->target.starts_with('/') ||
      !backends.takes_path(location->scheme)) {
    return store;
  }
  location->target = os::absolute(location->target);
  return format_location(*location);
}

// A game's own backend may throw. `storage` is the state to report for the slot if it does.
template <class Call>
auto in_backend(StorageState storage, const Call& call) -> decltype(call()) {
  std::optional<decltype(call())> result;
  const Result<void> returned = guarded([&] { result.emplace(call()); });
  if (returned) {
    return std::move(*result);
  }
  return Error{ErrorCode::Io, "the backend failed: " + returned.error().message, {}, {}, storage};
}

}  // namespace

struct SaveSystem::State {
  State(SaveBackendSettings chosen, Project project, SaveBackendRegistry providers)
      : settings(std::move(chosen)),
        home(anchored(settings.stores.at(settings.active_backend), providers)),
        backends(std::move(providers)),
        session(std::move(project), settings) {}

  struct OpenedSlot {
    Slot slot;
    std::optional<Bundle> current;
  };

  ReadOptions read_options() const {
    return {.project = session.project(), .password = settings.password};
  }

  Result<Slot> slot() const { return active_slot(home, settings.slot, read_options(), backends); }

  Result<OpenedSlot> open() const {
    return in_backend(StorageState::Unchanged, [&]() -> Result<OpenedSlot> {
      SAVE_TRY(place, slot());
      SAVE_TRY(current, read_if_present(place));
      return OpenedSlot{place, std::move(current)};
    });
  }

  // After a failed load, the playthrough still belongs to the previous slot. While this object
  // lives, that slot is the active one. Calls that act on the player's choice use the selected slot
  // instead.
  class InOwnSlot {
   public:
    explicit InOwnSlot(State& state) : state_(state), selected_(state.settings.slot) {
      if (state.load_failed && state.slot_before) {
        state.settings.slot = *state.slot_before;
      } else {
        state.confirm_selected_slot();
      }
    }
    InOwnSlot(const InOwnSlot&) = delete;
    InOwnSlot& operator=(const InOwnSlot&) = delete;
    ~InOwnSlot() { state_.settings.slot = std::move(selected_); }

    bool is_selected() const { return state_.settings.slot == selected_; }

   private:
    State& state_;
    std::string selected_;
  };

  void confirm_selected_slot() {
    slot_before.reset();
    load_failed = false;
    has_kept_copy = false;
  }

  void end_playthrough() {
    own_saves.clear();
    // What a game retires before it has started is meant for the save that it loads first.
    if (started) {
      retired = {};
      ++playthrough;
    }
  }

  bool is_own(const Bundle& bundle) const {
    const auto known = own_saves.find(settings.slot);
    return known != own_saves.end() && known->second.contains(digest(bundle.data().view()));
  }

  Error not_own(const Slot& place) const {
    return fail(ErrorCode::Refused, "{}: {}", place.location(),
                own_saves.contains(settings.slot)
                    ? "its save has been changed since this game loaded or wrote it"
                    : "it holds a save that this playthrough has not loaded");
  }

  // Returns whether the slot held a save.
  Result<bool> load(bool must_exist) {
    SAVE_CHECK(session.check_idle());
    load_failed = true;
    std::optional<Bundle> bundle;
    SAVE_TRY(root, in_backend(StorageState::Unchanged, [&]() -> Result<std::optional<Document>> {
               SAVE_TRY(place, slot());
               Result<Bundle> read = place.read();
               if (!read && !must_exist && read.error().code == ErrorCode::NotFound) {
                 return std::optional<Document>();
               }
               SAVE_CHECK(read);
               bundle = std::move(*read);
               SAVE_TRY(document, place.parse(*bundle, read_options()));
               return std::optional(document);
             }));
    if (!root) {
      confirm_selected_slot();
      started = true;
      session.deliver(false);
      return false;
    }
    SAVE_TRY(prepared, migrate_root(*root, session.project()));
    std::ranges::move(read_retired(*bundle).findings, std::back_inserter(prepared.findings));
    if (!is_own(*bundle)) {
      end_playthrough();
      own_saves[settings.slot] = {digest(bundle->data().view())};
    }
    confirm_selected_slot();
    started = true;
    retired.load(settings.slot, *bundle);
    session.apply(*root, std::move(prepared));
    return true;
  }

  Result<void> write(const OpenedSlot& place, const Bundle& next, Replace replace,
                     bool keeps_copy = false) {
    retired.mark_seen(settings.slot, next);
    SAVE_CHECK(in_backend(StorageState::Unknown, [&]() -> Result<void> {
      if (!keeps_copy) {
        return write_over(place.slot, place.current, next, replace,
                          place.current && is_own(*place.current));
      }
      SAVE_CHECK(place.slot.commit({.slot = place.slot.id(),
                                    .next = next,
                                    .previous = place.current,
                                    .sound_backup = place.current}));
      return {};
    }));
    retired.mark_written(settings.slot, next);
    return {};
  }

  Result<void> write_retired(bool forget = false) {
    SAVE_TRY(place, open());
    if (!place.current) {
      return {};
    }
    if (!is_own(*place.current)) {
      return not_own(place.slot);
    }
    Bundle next = *place.current;
    retired.absorb(settings.slot, next);
    if (forget) {
      retired.forget();
      next.parts.erase(Bundle::kRetired);
    }
    SAVE_TRY(listed, retired.with_changes(settings.slot, std::move(next)));
    return write(place, listed, Replace::OwnSave);
  }

  SaveBackendSettings settings;
  std::string home;
  SaveBackendRegistry backends;
  std::string fall_back_reason;
  OwnerSession session;
  RetiredIds retired;
  // For each slot, the digest of the save that this playthrough left there. After a failed write
  // there are two candidates.
  std::map<std::string, std::set<std::string>> own_saves;
  std::optional<std::string>
      slot_before;             // The active slot before a select_slot() that nothing has used yet.
  bool load_failed = false;    // A load has failed since that select_slot().
  bool has_kept_copy = false;  // A copy of the save in `slot_before` has been set aside.
  bool started = false;
  std::uint64_t playthrough = 0;
};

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
  auto state =
      std::make_unique<State>(std::move(settings), std::move(project), std::move(backends));
  state->fall_back_reason = std::move(reason);
  return std::unique_ptr<SaveSystem>(new SaveSystem(std::move(state)));
}

SaveOwnershipRegistry& SaveSystem::owners() {
  return state_->session.owners();
}

const SaveBackendSettings& SaveSystem::settings() const {
  return state_->settings;
}

const std::string& SaveSystem::fall_back_reason() const {
  return state_->fall_back_reason;
}

Result<std::string> SaveSystem::location() const {
  return in_backend(StorageState::Unchanged, [&]() -> Result<std::string> {
    SAVE_TRY(slot, state_->slot());
    return slot.location();
  });
}

Result<void> SaveSystem::select_slot(int index) {
  if (index < 0 || index >= state_->settings.max_slots) {
    return fail(ErrorCode::Usage, "there is no slot {}: max_slots is {}, and the first is 0", index,
                state_->settings.max_slots);
  }
  return select_slot(fmt::format("savegame_slot_{}", index));
}

Result<void> SaveSystem::select_slot(const std::string& name) {
  SAVE_CHECK(state_->session.check_idle());
  if (name.empty()) {
    return fail(ErrorCode::Usage, "a slot needs a name");
  }
  State& state = *state_;
  const std::string own_slot =
      (state.load_failed ? state.slot_before : std::nullopt).value_or(state.settings.slot);
  state.confirm_selected_slot();
  if (state.session.begun() || !state.own_saves.empty()) {
    state.slot_before = own_slot;
  }
  state.settings.slot = name;
  return {};
}

Result<bool> SaveSystem::start() {
  SAVE_CHECK(state_->session.check_idle());
  return state_->settings.load_on_start ? state_->load(false) : Result<bool>(false);
}

Result<void> SaveSystem::stop() {
  if (!state_->settings.save_on_exit) {
    return {};
  }
  SAVE_TRY(report, save());
  if (const Finding* error = first_error(report.findings)) {
    return Error{ErrorCode::Refused, report.failures(), error->section, {}, StorageState::Changed};
  }
  return {};
}

Result<RestoreReport> SaveSystem::load() {
  SAVE_CHECK(state_->load(true));
  return state_->session.report();
}

Result<CaptureReport> SaveSystem::save(Replace replace) {
  State& state = *state_;
  SAVE_CHECK(state.session.check_idle());
  if (replace == Replace::AnySave) {
    state
        .confirm_selected_slot();  // The player has agreed to replace the slot that failed to load.
  }
  const State::InOwnSlot own_slot(state);
  state.started = true;
  SAVE_TRY(place, state.open());
  const bool own = place.current && state.is_own(*place.current);
  if (place.current && !own && replace == Replace::OwnSave) {
    return with_way_to_replace(state.not_own(place.slot));
  }
  const std::string& name = state.settings.slot;
  Bundle next = own ? *place.current : Bundle();
  state.retired.absorb(name, next);
  SAVE_TRY(report, state.session.capture(OwnerSession::Purpose::Save));
  next.parts[Bundle::kMain] = report.root.bytes();
  SAVE_TRY(whole, state.retired.with_all(std::move(next)));
  const std::string written = digest(report.root.bytes().view());
  state.own_saves[name].insert(written);
  // A game that treats a failed load as a fresh start would overwrite the previous playthrough, so
  // a copy of that is set aside.
  const bool keeps_copy = !own_slot.is_selected() && own && !state.has_kept_copy;
  SAVE_CHECK(state.write(place, whole, replace, keeps_copy));
  state.has_kept_copy = state.has_kept_copy || (keeps_copy && whole != place.current);
  if (!own_slot.is_selected()) {
    report.findings.push_back(
        {.code = "saved-to-earlier-slot",
         .severity = Severity::Warning,
         .message = fmt::format("the selected slot failed to load, so this playthrough was saved "
                                "in its own slot, {}; new_game() starts one in the selected slot",
                                name)});
  }
  state.own_saves[name] = {written};
  state.session.mark_saved();
  return std::move(report);
}

Result<void> SaveSystem::delete_save() {
  SAVE_CHECK(state_->session.check_idle());
  return in_backend(StorageState::Unknown, [&]() -> Result<void> {
    SAVE_TRY(slot, state_->slot());
    SAVE_TRY(bundle, slot.read());
    SAVE_CHECK(slot.wipe(bundle));
    state_->own_saves.erase(state_->settings.slot);
    state_->confirm_selected_slot();
    return {};
  });
}

Result<void> SaveSystem::restore_backup() {
  SAVE_CHECK(state_->session.check_idle());
  return in_backend(StorageState::Unknown, [&]() -> Result<void> {
    SAVE_TRY(slot, state_->slot());
    return slot.restore();
  });
}

Result<RestoreReport> SaveSystem::new_game() {
  SAVE_CHECK(state_->session.check_idle());
  state_->confirm_selected_slot();
  state_->started = true;
  state_->end_playthrough();
  state_->session.restart();
  return state_->session.report();
}

Result<CaptureReport> SaveSystem::capture_root() {
  SAVE_CHECK(state_->session.check_idle());
  return state_->session.capture(OwnerSession::Purpose::Handover);
}

Result<RestoreReport> SaveSystem::apply_root(const Document& root) {
  SAVE_CHECK(state_->session.check_idle());
  SAVE_TRY(prepared, migrate_root(root, state_->session.project()));
  state_->confirm_selected_slot();
  state_->started = true;
  state_->session.apply(root, std::move(prepared));
  return state_->session.report();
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
  state_->session.clear_pending();
}

Result<void> SaveSystem::discard_section(const std::string& package_id) {
  SAVE_CHECK(state_->session.check_idle());
  return state_->session.discard(package_id);
}

Result<void> SaveSystem::retire(const std::string& id) {
  const State::InOwnSlot own_slot(*state_);
  SAVE_CHECK(state_->retired.retire(state_->settings.slot, id));
  const Result<void> written = state_->write_retired();
  return written ? written
                 : within(id + " is retired for this run, but a later one could bring it back",
                          written.error());
}

Result<void> SaveSystem::unretire(const std::string& id) {
  const State::InOwnSlot own_slot(*state_);
  state_->retired.unretire(state_->settings.slot, id);
  return state_->write_retired();
}

Result<void> SaveSystem::forget_retired() {
  const State::InOwnSlot own_slot(*state_);
  state_->retired.forget();
  return state_->write_retired(true);
}

bool SaveSystem::is_retired(const std::string& id) const {
  return state_->retired.contains(id);
}

std::uint64_t SaveSystem::playthrough_number() const {
  return state_->playthrough;
}

bool SaveSystem::is_saving() const {
  return state_->session.is_saving();
}

}  // namespace save
