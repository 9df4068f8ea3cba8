#include "save/world_file.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "backends/location.hpp"
#include "base/error.hpp"
#include "base/guarded.hpp"
#include "base/hash.hpp"
#include "base/strings.hpp"
#include "formats/games/wyrd/frames.hpp"
#include "formats/games/wyrd/merge.hpp"
#include "os/files.hpp"
#include "runtime/slots/existing_save.hpp"
#include "runtime/world/journal.hpp"
#include "runtime/world/log_files.hpp"

namespace save::wyrd {

struct WorldFile::State {
  Result<Slot> idle_slot() {
    if (journal) {
      return fail(ErrorCode::Usage, "{}: its log is running; stop() it first", path);
    }
    if (is_file) {
      SAVE_TRY(target, os::follow_links(path));
      path = target;
    }
    SAVE_TRY(slot, open_slot());
    return slot.is_stream() ? fail(ErrorCode::Usage, "{}: a world needs a file", path)
                            : Result<Slot>(slot);
  }

  Result<Slot> open_slot() const {
    return in_backend(StorageState::Unchanged, [&]() -> Result<Slot> {
      SAVE_TRY(store,
               Store::open(is_file ? format_location({"file", path}) : location, {}, {}, backends));
      return store.slot();
    });
  }

  Result<std::int32_t> next_tick() const {
    if (tick >= std::numeric_limits<std::int32_t>::max() - 1) {
      return fail(ErrorCode::Limit, "{}: the format has no tick after {}", path, tick);
    }
    return tick + 1;
  }

  bool is_own(const Bundle& bundle) const {
    return digest(bundle.data().view()) == own_checkpoint &&
           std::ranges::all_of(bundle.parts, [&](const auto& part) {
             return Bundle::log_start(part.first).value_or(0) <= own_last_start;
           });
  }

  void forget_destroyed(std::span<const Event> events) {
    for (const Event& event : events) {
      if (event.kind == EventKind::EntityDestroyed && unknown_on.erase(event.record.entity) > 0) {
        destroyed.push_back(event.record.entity);
      }
    }
  }

  // Builds a checkpoint by applying the world's events, like a log, to the loaded records that have
  // no codec.
  Result<Bytes> checkpoint_of(std::span<const Event> world, std::int32_t at) const {
    std::vector<Event> events;
    for (const EntityId entity : destroyed) {
      append_reuse(events, entity, at);
    }
    Destroyed in_world;
    std::ranges::move(with_reuse_marked(world, in_world), std::back_inserter(events));
    Bundle parts = checkpoint_header(at - 1) + unknown;
    parts.parts[Bundle::kLog + std::to_string(at)] = write_segment(events);
    SAVE_TRY(merged, compact(parts, {.name = path, .tick = at}));
    return merged.bundle.data();
  }

  bool is_file;
  std::string path;  // For a slot of another backend, its location as messages show it.
  std::string location;
  SaveBackendRegistry backends;
  CodecRegistry codecs;
  std::int32_t tick = 0;
  // The digest of the checkpoint that this object last read or wrote.
  std::string own_checkpoint{};
  std::int32_t own_last_start = 0;
  std::string unknown{};  // The frames of loaded records that have no codec.
  std::set<EntityId> unknown_on{};
  std::vector<EntityId> destroyed{};  // The destroyed entities among those records.
  std::unique_ptr<WorldLog> log{};
  std::unique_ptr<Journal> journal{};
};

WorldFile::WorldFile(const std::string& path, CodecRegistry codecs, SaveBackendRegistry backends) {
  const std::string scheme = has_scheme(path) ? path.substr(0, path.find(':')) : "";
  // A file that exists may have a colon in its name.
  const bool is_file =
      !os::file_identity(path).empty() ||
      (scheme != "rediss" &&
       std::ranges::count(backends.providers(), scheme, &SaveBackendProvider::scheme) == 0);
  std::string location = anchored(path, backends);
  state_ =
      std::make_unique<State>(State{is_file, is_file ? os::absolute(path) : redact(path),
                                    std::move(location), std::move(backends), std::move(codecs)});
}

WorldFile::~WorldFile() = default;

Changes WorldFile::changes() const {
  return Changes(state_->codecs);
}

std::int32_t WorldFile::tick() const {
  return state_->tick;
}

Result<LoadedWorld> WorldFile::load() {
  State& state = *state_;
  SAVE_TRY(slot, state.idle_slot());
  SAVE_TRY(bundle, in_backend(StorageState::Unchanged, [&] { return slot.read(); }));
  SAVE_TRY(merged, compact(bundle, {.name = state.path}));
  const Bytes bytes = merged.bundle.data();
  SAVE_TRY(checkpoint, read_checkpoint(bytes.view()));
  std::vector<CodecRegistry::Restorer> restorers;
  std::string unknown;
  std::set<EntityId> unknown_on;
  std::map<std::string_view, std::size_t> unknown_types;
  for (const Record& record : checkpoint.records) {
    auto restorer = state.codecs.decode(record);
    if (!restorer) {
      return within(fmt::format("{}: section {}/{}", state.path, record.entity.text(), record.type),
                    restorer.error());
    }
    if (*restorer) {
      restorers.push_back(std::move(**restorer));
    } else {
      append_record(unknown, record);
      unknown_on.insert({record.entity, record.target});
      ++unknown_types[record.type];
    }
  }
  for (const auto& [type, count] : unknown_types) {
    merged.findings.push_back(
        {"unregistered-type",
         Severity::Warning,
         {},
         {},
         fmt::format(
             "no codec is registered for {} of the type {}; later saves keep that data unchanged",
             counted(count, "record"), type)});
  }
  for (const CodecRegistry::Restorer& restorer : restorers) {
    restorer();
  }
  state.tick = checkpoint.tick;
  state.own_checkpoint = digest(bundle.data().view());
  state.own_last_start = 0;
  for (const auto& part : bundle.parts) {
    state.own_last_start =
        std::max(state.own_last_start, Bundle::log_start(part.first).value_or(0));
  }
  state.unknown = std::move(unknown);
  state.unknown_on = std::move(unknown_on);
  state.destroyed.clear();
  return LoadedWorld{checkpoint.tick, restorers.size(), std::move(merged.findings)};
}

Result<void> WorldFile::new_world() {
  SAVE_CHECK(state_->idle_slot());
  state_->unknown.clear();
  state_->unknown_on.clear();
  state_->destroyed.clear();
  state_->own_checkpoint.clear();
  return {};
}

Result<void> WorldFile::save(const Changes& world, Replace replace) {
  State& state = *state_;
  SAVE_TRY(slot, state.idle_slot());
  SAVE_TRY(tick, state.next_tick());
  SAVE_TRY(events, world.events(tick));
  SAVE_TRY(current, in_backend(StorageState::Unchanged, [&] { return read_if_present(slot); }));
  const bool own = current && state.is_own(*current);
  if (current && !own && replace == Replace::OwnSave) {
    return with_way_to_replace(fail(ErrorCode::Refused,
                                    "{}: it holds a world that this game has not loaded or written",
                                    state.path));
  }
  Bundle next = own ? *current : Bundle();
  std::erase_if(next.parts, [](const auto& part) { return Bundle::log_start(part.first); });
  SAVE_TRY(checkpoint, state.checkpoint_of(events, tick));
  next.parts[Bundle::kMain] = checkpoint;
  SAVE_CHECK(state.is_file ? os::make_directories(os::parent_of(state.path)) : Result<void>());
  SAVE_CHECK(in_backend(StorageState::Unknown,
                        [&] { return write_over(slot, current, next, replace, own); }));
  state.forget_destroyed(events);
  state.tick = tick;
  state.own_checkpoint = digest(checkpoint.view());
  state.own_last_start = 0;
  return {};
}

Result<void> WorldFile::start(const Changes& world, const LogOptions& options, Replace replace) {
  State& state = *state_;
  SAVE_CHECK(save(world, replace));
  state.log = state.is_file
                  ? std::make_unique<LogFiles>(state.path, state.own_checkpoint)
                  : log_in_slot([&state] { return state.open_slot(); }, state.own_checkpoint);
  SAVE_CHECK(in_backend(StorageState::Unchanged, [&] { return state.log->claim(); }));
  state.journal = std::make_unique<Journal>(*state.log, state.tick, options);
  return {};
}

Result<void> WorldFile::commit(const Changes& changes) {
  State& state = *state_;
  if (!state.journal) {
    return fail(ErrorCode::Usage, "{}: its log is not running; start() it first", state.path);
  }
  SAVE_TRY(tick, state.next_tick());
  const auto events = changes.events(tick);
  if (!events) {
    // Logging later ticks without this one would store a world that never existed.
    return state.journal->give_up(within(state.path, events.error()));
  }
  SAVE_CHECK(state.journal->append(*events));
  state.forget_destroyed(*events);
  state.tick = events->empty() ? state.tick : tick;
  return {};
}

Result<void> WorldFile::flush() {
  return state_->journal ? state_->journal->flush()
                         : fail(ErrorCode::Usage, "{}: its log is not running", state_->path);
}

Result<void> WorldFile::stop() {
  State& state = *state_;
  if (!state.journal) {
    return {};
  }
  Result<void> finished = state.journal->finish();
  state.own_checkpoint = state.log->checkpoint_digest();
  state.own_last_start = state.journal->durable_tick();
  state.journal.reset();
  state.log.reset();
  return finished;
}

}  // namespace save::wyrd
