// Only the log is indexed in memory. The checkpoint is far larger, and is read once, in order.
#include "formats/games/wyrd/merge.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/interner.hpp"
#include "formats/games/wyrd/frames.hpp"
#include "formats/games/wyrd/log.hpp"
#include "formats/model.hpp"

namespace save::wyrd {
namespace {

bool deletes(EventKind kind) {
  return kind == EventKind::ComponentRemoved || kind == EventKind::RelationUnlinked ||
         kind == EventKind::TagRemoved;
}

bool has_record(EventKind kind) {
  return kind != EventKind::EntityCreated && kind != EventKind::EntityDestroyed;
}

class Merger {
 public:
  explicit Merger(const std::vector<Event>& events)
      : keys_(events.size()),
        entities_(events.size()),
        last_(events.size()),
        fates_(events.size()) {
    for (const Event& event : events) {
      if (event.kind > EventKind::TagRemoved) {
        continue;
      }
      Fate& fate = fates_[entities_.add(event.record.entity)];
      fate.created = fate.created || event.kind == EventKind::EntityCreated;
      fate.destroyed = fate.destroyed || event.kind == EventKind::EntityDestroyed;
      fate.inherited = !fate.created;
      if (event.kind == EventKind::EntityDestroyed) {
        fate.reused = nullptr;
      } else if (event.kind == EventKind::EntityCreated && &event != events.data()) {
        const Event& before = *(&event - 1);
        if (before.kind == EventKind::EntityDestroyed && before.tick == event.tick &&
            before.record.entity == event.record.entity) {
          fate.reused = &event;
        }
      }
      if (has_record(event.kind)) {
        last_[keys_.add(Key(event.record))] = &event;
      }
    }
  }

  Result<std::string> run(std::string_view checkpoint, std::int32_t tick) {
    // Most records are components, and the rest are appended to them.
    groups_[0] = checkpoint_header(tick);
    groups_[0].reserve(checkpoint.size() + checkpoint.size() / 4);
    SAVE_CHECK(walk_checkpoint(checkpoint, [&](const Record& record, std::string_view frame) {
      const auto entity = entities_.find(record.entity);
      const Fate fate = fate_of(record, entity);
      met_ = met_ || fate.inherited;
      if (const auto key = entity ? keys_.find(Key(record)) : std::nullopt) {
        settle(*key);
      } else if (!fate.destroyed) {
        group_of(record) += frame;
      }
    }));
    for (std::size_t key = 0; key < last_.size(); ++key) {
      settle(key);
    }
    return std::move(groups_[0].append(groups_[1]).append(groups_[2]));
  }

  // Call this after run(). True if the log changes entities that it did not create, and the
  // checkpoint has none of them.
  bool seems_foreign() const { return !met_ && std::ranges::any_of(fates_, &Fate::inherited); }

 private:
  // What happens to an entity in the log. Destruction is final, so no later record brings the
  // entity back, unless append_reuse() started a new entity under its id.
  struct Fate {
    bool created = false;
    bool destroyed = false;
    bool inherited = false;
    const Event* reused = nullptr;
  };

  // For a relation, this combines the fates of both entities. `event` is null for a record of the
  // checkpoint.
  Fate fate_of(const Record& record, std::optional<std::size_t> entity,
               const Event* event = nullptr) const {
    Fate fate;
    for (const auto end :
         {entity,
          record.kind == RecordKind::Relation ? entities_.find(record.target) : std::nullopt}) {
      const Fate each = end ? fates_[*end] : Fate{};
      const bool is_new = event != nullptr && each.reused != nullptr && event > each.reused;
      fate.destroyed = fate.destroyed || (each.destroyed && !is_new);
      fate.inherited = fate.inherited || each.inherited;
    }
    return fate;
  }

  std::string& group_of(const Record& record) {
    return groups_[static_cast<std::size_t>(record.kind)];
  }

  // Writes a record's final state, from the log's last event for it, unless it is already written.
  void settle(std::size_t key) {
    const Event* event = std::exchange(last_[key], nullptr);
    if (event != nullptr && !deletes(event->kind) &&
        !fate_of(event->record, entities_.find(event->record.entity), event).destroyed) {
      append_record(group_of(event->record), event->record);
    }
  }

  Interner<Key, Hash> keys_;
  Interner<EntityId, Hash> entities_;
  std::vector<const Event*> last_;  // By key.
  std::vector<Fate> fates_;         // By entity.
  bool met_ = false;
  std::array<std::string, 3> groups_;
};

}  // namespace

std::size_t Hash::operator()(const EntityId& id) const {
  return hash_bytes({}, hash_bytes({}, id.high) + id.low);
}

std::size_t Hash::operator()(const Key& key) const {
  return hash_bytes(
      key.type, (*this)(key.entity) + 3 * (*this)(key.target) + static_cast<std::size_t>(key.kind));
}

void append_reuse(std::vector<Event>& events, EntityId entity, std::int32_t tick) {
  events.push_back({EventKind::EntityDestroyed, tick, {.entity = entity}});
  events.push_back({EventKind::EntityCreated, tick, {.entity = entity}});
}

bool is_wyrd(const Bundle& bundle) {
  const Bytes* main = bundle.find(Bundle::kMain);
  return main == nullptr ? bundle.has_log()
                         : is_checkpoint(main->view()) || is_segment(main->view());
}

Result<Merged> merge(const Bundle& bundle, std::optional<std::int32_t> tick) {
  const bool has_main = bundle.find(Bundle::kMain) != nullptr;
  const Bytes checkpoint = has_main ? bundle.data() : checkpoint_header(0);
  const auto ignore = [](const Record&, std::string_view) {};
  SAVE_TRY(checkpoint_tick,
           walk_checkpoint(checkpoint.view().substr(0, checkpoint_header(0).size()), ignore));
  SAVE_TRY(log, read_log(bundle, checkpoint_tick, tick));
  if (!has_main) {
    log.findings.insert(log.findings.begin(),
                        {"no-checkpoint",
                         Severity::Warning,
                         {},
                         {},
                         "it has a log but no checkpoint, so the world starts empty"});
  }
  if (log.world.tick == checkpoint_tick) {
    SAVE_CHECK(walk_checkpoint(checkpoint.view(), ignore));
    return Merged{checkpoint, std::move(log.world), std::move(log.findings)};
  }
  Merger merger(log.events);
  SAVE_TRY(bytes, merger.run(checkpoint.view(), log.world.tick));
  if (merger.seems_foreign() && checkpoint.size() > checkpoint_header(0).size()) {
    log.findings.push_back({"foreign-log",
                            Severity::Warning,
                            {},
                            {},
                            "the checkpoint has none of the entities that the log changes, so the "
                            "log may be left from another run"});
  }
  return Merged{std::move(bytes), std::move(log.world), std::move(log.findings)};
}

Bundle merged_bundle(Bundle bundle, Bytes checkpoint, const World& world) {
  bundle.parts[Bundle::kMain] = std::move(checkpoint);
  bundle.interrupted = false;
  for (const LogSegment& segment : world.segments) {
    if (segment.merged) {
      bundle.parts.erase(segment.part);
    }
  }
  return bundle;
}

Result<Compaction> compact(const Bundle& bundle, const ReadOptions& options) {
  if (!is_wyrd(bundle) && !bundle.has_log()) {
    return fail(ErrorCode::Usage, "{}: it is not a Wyrd.Ecs checkpoint, so it has no log to merge",
                options.name);
  }
  Result<Merged> merged = merge(bundle, options.tick);
  if (!merged) {
    return within(options.name, merged.error());
  }
  return Compaction{merged_bundle(bundle, merged->checkpoint, merged->world),
                    std::move(merged->world), std::move(merged->findings)};
}

}  // namespace save::wyrd
