// Joins a playthrough to its slots.
#include "save/save_system.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "backends/location.hpp"
#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/strings.hpp"
#include "os/files.hpp"
#include "runtime/occupant.hpp"
#include "runtime/playthrough.hpp"
#include "runtime/retirement.hpp"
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
    const std::string reason = provider->unavailable_reason();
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
  if (!text.starts_with('@') &&
      (has_scheme(text) ? text.substr(0, text.find(':')) : "file") != provider.scheme) {
    return fail(ErrorCode::Usage, "{}: a store of the backend {} starts with \"{}:\"", redact(text),
                provider.id, provider.scheme);
  }
  return {};
}

// A game may change its working directory, and its saves must not follow.
std::string anchored(const std::string& store) {
  Result<Location> location = parse_location(store);
  if (!location || store.starts_with('@') || location->target.starts_with('/') ||
      (location->scheme != "file" && location->scheme != "sqlite" && location->scheme != "prefs")) {
    return store;
  }
  location->target = os::absolute(location->target);
  return format_location(*location);
}

}  // namespace

struct SaveSystem::State {
  State(SaveBackendSettings chosen, Project project, SaveBackendRegistry providers)
      : settings(std::move(chosen)),
        home(anchored(settings.stores.at(settings.active_backend))),
        backends(std::move(providers)),
        play(std::move(project), settings.pretty_print) {}

  Result<Slot> slot() const {
    SAVE_TRY(store, Store::open(home, play.project(), {.expect_store = true}, backends));
    return store.slot(settings.slot);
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

  Result<RestoreReport> load(const Slot& place, const Bundle& bundle) {
    SAVE_TRY(root, place.parse(bundle, {.project = play.project(), .password = settings.password}));
    SAVE_TRY(prepared, play.prepare(root));
    std::ranges::move(read_retired(bundle).findings, std::back_inserter(prepared.findings));
    if (!is_own(bundle)) {
      own_saves = {{settings.slot, {digest(bundle.data().view())}}};
    }
    retired.load(settings.slot, bundle);
    play.apply(root, std::move(prepared));
    return play.report();
  }

  Result<void> write_retired(bool forget = false) {
    SAVE_TRY(place, slot());
    SAVE_TRY(current, occupant(place));
    if (!current) {
      return {};
    }
    if (!is_own(*current)) {
      return not_own(place);
    }
    Bundle next = *current;
    retired.absorb(next);
    if (forget) {
      retired.forget();
      next.parts.erase(Bundle::kRetired);
    }
    SAVE_TRY(listed, retired.onto(std::move(next)));
    SAVE_CHECK(place.replace(*current, listed));
    retired.mark_written();
    return {};
  }

  SaveBackendSettings settings;
  std::string home;
  SaveBackendRegistry backends;
  std::string fall_back_reason;
  Playthrough play;
  Retirement retired;
  // By slot, the digest of what this playthrough left there. After a failed write there are two.
  std::map<std::string, std::set<std::string>> own_saves;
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
  return state_->play.owners();
}

const SaveBackendSettings& SaveSystem::settings() const {
  return state_->settings;
}

const std::string& SaveSystem::fall_back_reason() const {
  return state_->fall_back_reason;
}

Result<std::string> SaveSystem::location() const {
  SAVE_TRY(slot, state_->slot());
  return slot.location();
}

Result<void> SaveSystem::select_slot(int index) {
  if (index < 0 || index >= state_->settings.max_slots) {
    return fail(ErrorCode::Usage, "there is no slot {}: max_slots is {}, and the first is 0", index,
                state_->settings.max_slots);
  }
  return select_slot(fmt::format("savegame_slot_{}", index));
}

Result<void> SaveSystem::select_slot(const std::string& name) {
  SAVE_CHECK(state_->play.check_idle());
  if (name.empty()) {
    return fail(ErrorCode::Usage, "a slot needs a name");
  }
  state_->settings.slot = name;
  return {};
}

Result<bool> SaveSystem::start() {
  SAVE_CHECK(state_->play.check_idle());
  if (!state_->settings.load_on_start) {
    return false;
  }
  SAVE_TRY(slot, state_->slot());
  SAVE_TRY(bundle, occupant(slot));
  if (bundle) {
    SAVE_CHECK(state_->load(slot, *bundle));
  }
  return bundle.has_value();
}

Result<void> SaveSystem::stop() {
  if (!state_->settings.save_on_exit) {
    return {};
  }
  SAVE_TRY(report, save());
  // No report leaves this call, so a warning of lost state would reach nobody.
  for (Finding& finding : report.findings) {
    if (finding.code == "left-uncaptured") {
      finding.severity = Severity::Error;
    }
  }
  if (const Finding* error = first_error(report.findings)) {
    return Error{ErrorCode::Refused, report.failures(), error->section, {}, StorageState::Changed};
  }
  return {};
}

Result<RestoreReport> SaveSystem::load() {
  SAVE_CHECK(state_->play.check_idle());
  SAVE_TRY(slot, state_->slot());
  SAVE_TRY(bundle, slot.read());
  return state_->load(slot, bundle);
}

Result<CaptureReport> SaveSystem::save(Replace replace) {
  State& state = *state_;
  SAVE_CHECK(state.play.check_idle());
  SAVE_TRY(slot, state.slot());
  SAVE_TRY(current, occupant(slot));
  const bool own = current && state.is_own(*current);
  if (current && !own && replace == Replace::OwnSave) {
    return with_way_to_replace(state.not_own(slot));
  }
  Bundle next = own ? *current : Bundle();
  state.retired.absorb(next);
  SAVE_TRY(report, state.play.capture());
  next.parts[Bundle::kMain] = report.root.bytes();
  SAVE_TRY(whole, state.retired.onto(std::move(next)));
  const std::string written = digest(report.root.bytes().view());
  state.own_saves[state.settings.slot].insert(written);
  SAVE_CHECK(supplant(slot, current, whole, replace));
  state.own_saves[state.settings.slot] = {written};
  state.retired.mark_written();
  return std::move(report);
}

Result<void> SaveSystem::delete_save() {
  SAVE_CHECK(state_->play.check_idle());
  SAVE_TRY(slot, state_->slot());
  SAVE_TRY(bundle, slot.read());
  SAVE_CHECK(slot.wipe(bundle));
  state_->own_saves.erase(state_->settings.slot);
  return {};
}

Result<RestoreReport> SaveSystem::new_game() {
  SAVE_CHECK(state_->play.check_idle());
  state_->own_saves.clear();
  state_->retired = {};
  state_->play.restart();
  return state_->play.report();
}

Result<CaptureReport> SaveSystem::capture_root() {
  SAVE_CHECK(state_->play.check_idle());
  return state_->play.capture();
}

Result<RestoreReport> SaveSystem::apply_root(const Document& root) {
  SAVE_CHECK(state_->play.check_idle());
  SAVE_TRY(prepared, state_->play.prepare(root));
  state_->play.apply(root, std::move(prepared));
  return state_->play.report();
}

const std::optional<Document>& SaveSystem::last_loaded_root() const {
  return state_->play.loaded();
}

const RestoreReport& SaveSystem::last_load() const {
  return state_->play.report();
}

bool SaveSystem::has_pending() const {
  return state_->play.has_pending();
}

void SaveSystem::deliver_pending() {
  state_->play.deliver();
}

void SaveSystem::clear_pending() {
  state_->play.clear_pending();
}

Result<void> SaveSystem::discard_section(const std::string& package_id) {
  SAVE_CHECK(state_->play.check_idle());
  return state_->play.discard(package_id);
}

Result<void> SaveSystem::retire(const std::string& id) {
  SAVE_CHECK(state_->retired.retire(state_->settings.slot, id));
  const Result<void> written = state_->write_retired();
  return written ? written
                 : within(id + " is retired for this run, but a later one could bring it back",
                          written.error());
}

Result<void> SaveSystem::unretire(const std::string& id) {
  state_->retired.unretire(id);
  return state_->write_retired();
}

Result<void> SaveSystem::forget_retired() {
  state_->retired.forget();
  return state_->write_retired(true);
}

bool SaveSystem::is_retired(const std::string& id) const {
  return state_->retired.contains(id);
}

}  // namespace save
