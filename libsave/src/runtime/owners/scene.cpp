#include "save/scene.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/guarded.hpp"
#include "runtime/order.hpp"
#include "runtime/owner_session.hpp"
#include "runtime/owners/scene_records.hpp"

namespace save {

struct Scene::State {
  struct Live {
    SceneObject* object;
    std::uint64_t playthrough;             // The playthrough whose state the object holds.
    std::unique_ptr<SceneObject> owned{};  // Set only for an instance, as are the set and the key.
    std::string set{};
    std::string prefab_key{};
    ComponentFacts kept{};  // Saved components that it failed to restore, and so must not replace.
    std::optional<Placement> kept_place{};  // Its saved placement, if that failed to restore.
    bool handed_over = false;  // Its last capture was complete, and was made by capture_root().
    bool stale = false;        // It failed to reset, so what it holds may be another playthrough's.
  };

  explicit State(const SaveSystem& owner) : system(owner) {}

  void note(const char* code, Severity severity, const std::string& id, const std::string& what) {
    findings.push_back(
        {code, severity, "libsave.scene", "objects[id=" + quote(id) + ']', id + ": " + what});
  }

  // An object's destructor may end other registrations, so it runs only after the table is updated.
  void destroy(const std::string& id) {
    if (const auto found = live.find(id); found != live.end() && found->second.owned) {
      const auto gone = live.extract(found);
    }
  }

  Result<void> make(const std::string& id, const std::string& set, const std::string& key) {
    const auto prefab = prefabs.find(key);
    if (prefab == prefabs.end()) {
      return fail(ErrorCode::NotFound, "this build has no prefab \"{}\"", key);
    }
    std::unique_ptr<SceneObject> made;
    SAVE_CHECK(guarded([&] { made = prefab->second(id); }));
    if (!made) {
      return fail(ErrorCode::Refused, "the factory of \"{}\" made nothing", key);
    }
    SceneObject* object = made.get();
    live.emplace(id, Live{object, system.playthrough_number(), std::move(made), set, key});
    return {};
  }

  bool is_from_other_playthrough(const Live& target) const {
    return target.playthrough != system.playthrough_number();
  }

  // Whether restoring the record's components would leave the object with something that it had
  // before. Within one playthrough, a component that the game has destroyed stays destroyed.
  bool has_other_components(const Live& target, const ObjectRecord& record) const {
    return std::ranges::any_of(adapters, [&](const auto& entry) {
      const auto has = guarded([&] { return Result<bool>(entry.second.fits(*target.object)); });
      return has && *has != record.components.contains(entry.first) &&
             (*has || is_from_other_playthrough(target));
    });
  }

  // The record that applies to this id, or null.
  const ObjectRecord* saved_record(const std::string& id) const {
    const auto found = records.find(id);
    return found == records.end() || removed.contains(id) ||
                   (found->second.is_instance() && system.is_retired(id))
               ? nullptr
               : &found->second;
  }

  bool is_saved_instance(const std::string& id) const {
    const ObjectRecord* record = saved_record(id);
    return record != nullptr && record->is_instance();
  }

  void restore_object(Live& target, const ObjectRecord& record) {
    const std::string& id = record.id;
    if (target.stale || is_from_other_playthrough(target) ||
        (!target.owned && has_other_components(target, record))) {
      reset_object(id, target);
    }
    target.kept.clear();
    target.kept_place.reset();
    target.handed_over = false;
    unclaimed.erase(id);
    const Placement place{record.transform, record.parent};
    if (const auto placed = guarded([&] { target.object->place(place); }); !placed) {
      note("restore-failed", Severity::Error, id, "its place: " + placed.error().message);
      target.kept_place = place;
    }
    for (const auto& component : record.components) {
      const auto adapter = adapters.find(component.first);
      if (adapter == adapters.end()) {
        note("unknown-part", Severity::Warning, id, "no adapter reads its part " + component.first);
        target.kept.insert(component);
        continue;
      }
      const Result<void> restored = guarded([&]() -> Result<void> {
        if (adapter->second.fits(*target.object)) {
          return adapter->second.restore(*target.object, component.second);
        }
        note("missing-part", Severity::Warning, id, "it no longer has the part " + component.first);
        return {};
      });
      if (!restored) {
        note("restore-failed", Severity::Error, id,
             fmt::format("its part {}: {}", component.first, restored.error().message));
        target.kept.insert(component);
      }
    }
  }

  void bring_back(const ObjectRecord& record) {
    const std::string& id = record.id;
    removed.erase(id);
    if (record.is_instance() && system.is_retired(id)) {
      note("PK-INSTANCE-001", Severity::Info, id, "it is retired, so it was not made again");
      return;
    }
    if (!live.contains(id)) {
      if (!record.is_instance()) {
        note("PK-REF-001", Severity::Warning, id, "no loaded object has this id");
        return;
      }
      if (const Result<void> made = make(id, record.set, record.prefab_key); !made) {
        const bool known = prefabs.contains(record.prefab_key);
        note(known ? "restore-failed" : "unknown-prefab",
             known ? Severity::Error : Severity::Warning, id, made.error().message);
        return;
      }
    }
    Live& target = live.at(id);
    if (!target.owned && record.is_instance()) {
      note("PK-REF-003", Severity::Error, id,
           "a saved instance has the id of an added object, so it was not made again");
      return;
    }
    target.set = record.set;
    restore_object(target, record);
  }

  // `set` is null for all objects.
  void match(const std::string* set) {
    std::vector<std::string> strays;
    for (const auto& [id, each] : live) {
      const auto record = records.find(id);
      const bool saved = record != records.end() && (set == nullptr || record->second.set == *set);
      if (saved ? record->second.prefab_key != each.prefab_key || system.is_retired(id) ||
                      (each.owned && has_other_components(each, record->second))
                : set == nullptr || each.set == *set) {
        strays.push_back(id);
      }
    }
    for (const std::string& id : strays) {
      destroy(id);
    }
    bring_back_each([&](const ObjectRecord& record) {
      return set == nullptr || (record.is_instance() && record.set == *set);
    });
  }

  void bring_back_each(const std::function<bool(const ObjectRecord&)>& is_wanted) {
    std::vector<Dependant> wanted;
    for (const auto& [id, record] : records) {
      if (is_wanted(record)) {
        wanted.push_back({id, record.parent});
      }
    }
    for (const std::string& id : restore_order(wanted)) {
      bring_back(records.at(id));
    }
  }

  void reset_object(const std::string& id, Live& target) {
    target.kept.clear();
    target.kept_place.reset();
    target.handed_over = false;
    target.playthrough = system.playthrough_number();
    const Result<void> done = guarded([&] { target.object->reset(); });
    target.stale = !done;
    if (!done) {
      note("reset-failed", Severity::Error, id, done.error().message);
    }
  }

  void adopt(ObjectRecords saved) {
    records = std::move(saved);
    unloaded.clear();
    removed.clear();
    unclaimed.clear();
    left_uncaptured.clear();
    begun = true;
    for (const auto& entry : records) {
      unclaimed.insert(entry.first);
    }
    for (auto& [id, each] : live) {
      if (!each.owned && (saved_record(id) == nullptr || is_saved_instance(id))) {
        reset_object(id, each);
      }
    }
    match(nullptr);
  }

  ObjectRecord record_of(const std::string& id, const Live& source) {
    const Placement placement = source.kept_place ? *source.kept_place : source.object->placement();
    if (source.kept_place) {
      note("capture-failed", Severity::Error, id,
           "its place stays as it was saved: it was never restored");
    }
    ObjectRecord record{
        id, source.set, source.prefab_key, placement.parent, placement.transform, source.kept};
    for (const auto& entry : adapters) {
      const ContextAdapter& adapter = entry.second;
      const Result<void> captured = guarded([&]() -> Result<void> {
        if (!adapter.fits(*source.object)) {
          return {};
        }
        return source.kept.contains(adapter.type) ||
                       !record.components.emplace(adapter.type, adapter.capture(*source.object))
                            .second
                   ? fail(ErrorCode::Refused, "it was never restored")
                   : Result<void>();
      });
      if (!captured) {
        note("capture-failed", Severity::Error, id,
             fmt::format("its part {} stays as it was saved: {}", adapter.type,
                         captured.error().message));
        if (const auto old = records.find(id);
            old != records.end() && old->second.components.contains(adapter.type)) {
          record.components.emplace(adapter.type, old->second.components.at(adapter.type));
        }
      }
    }
    return record;
  }

  const SaveSystem& system;
  std::map<std::string, ContextAdapter> adapters;
  std::map<std::string, Factory> prefabs;
  ObjectRecords records;          // The records as last loaded or captured.
  std::set<std::string> removed;  // The ids of records that the game has removed since.
  std::set<std::string>
      unclaimed;                   // The ids of records that no object has restored since the load.
  std::set<std::string> unloaded;  // The sets that the game has unloaded since the load.
  std::set<std::string> left_uncaptured;
  std::map<std::string, std::uint64_t> left_in;  // The playthrough in which an object left.
  bool begun = false;
  std::vector<Finding> findings;
  std::map<std::string, Live> live;
};

Scene::Scene(const SaveSystem& system) : state_(std::make_shared<State>(system)) {}

Scene::~Scene() = default;

Result<void> Scene::add_adapter(ContextAdapter adapter) {
  const std::string type = adapter.type;
  if (type.empty() || !adapter.fits || !adapter.capture || !adapter.restore) {
    return fail(ErrorCode::Usage, "an adapter needs a type and three functions");
  }
  return state_->adapters.emplace(type, std::move(adapter)).second
             ? Result<void>()
             : fail(ErrorCode::Ambiguous, "the part {} has an adapter already", type);
}

Result<void> Scene::add_prefab(const std::string& key, Factory factory) {
  if (key.empty() || !factory) {
    return fail(ErrorCode::Usage, "a prefab needs a key and a factory");
  }
  return state_->prefabs.emplace(key, std::move(factory)).second
             ? Result<void>()
             : fail(ErrorCode::Ambiguous, "there is a prefab \"{}\" already", key);
}

Result<Registration> Scene::add(const std::string& id, SceneObject& object) {
  if (id.empty()) {
    return fail(ErrorCode::Usage, "an object needs an id; see new_stable_id()");
  }
  State& state = *state_;
  if (state.live.contains(id)) {
    return fail(ErrorCode::Ambiguous, "PK-REF-003: another object has the id {}", id);
  }
  if (state.is_saved_instance(id)) {
    return fail(ErrorCode::Ambiguous,
                "PK-REF-003: a saved instance has the id {}; remove() it to give up its state", id);
  }
  const auto left = state.left_in.extract(id);
  const std::uint64_t playthrough = left ? left.mapped() : state.system.playthrough_number();
  State::Live& added = state.live.emplace(id, State::Live{&object, playthrough}).first->second;
  const ObjectRecord* record = state.saved_record(id);
  if (record != nullptr && (state.system.has_pending() || !state.unclaimed.contains(id))) {
    state.restore_object(added, *record);
  } else if (state.begun) {
    state.reset_object(id, added);
  }
  return Registration([weak = std::weak_ptr(state_), id] {
    if (const auto scene = weak.lock()) {
      const auto gone = scene->live.extract(id);
      scene->left_in[id] = gone.mapped().playthrough;
      if (!gone.mapped().handed_over) {
        scene->left_uncaptured.insert(id);
      }
    }
  });
}

SceneObject* Scene::find(const std::string& id) const {
  const auto found = state_->live.find(id);
  return found == state_->live.end() ? nullptr : found->second.object;
}

Result<std::string> Scene::spawn(const std::string& set, const std::string& prefab_key,
                                 std::string id, const Placement& placement) {
  id = id.empty() ? new_runtime_id() : id;
  if (state_->system.is_retired(id)) {
    return fail(ErrorCode::Refused,
                "PK-INSTANCE-001: {} is retired; give a new object a new id, or unretire it", id);
  }
  if (find(id) != nullptr || (state_->records.contains(id) && !state_->removed.contains(id))) {
    return fail(ErrorCode::Ambiguous, "PK-REF-003: another object, loaded or saved, has the id {}",
                id);
  }
  SAVE_CHECK(state_->make(id, set, prefab_key));
  if (const Result<void> placed = guarded([&] { find(id)->place(placement); }); !placed) {
    state_->destroy(id);
    return within(id, placed.error());
  }
  return id;
}

void Scene::remove(const std::string& id) {
  if (state_->records.contains(id)) {
    state_->removed.insert(id);
  }
  state_->left_uncaptured.erase(id);
  if (const auto live = state_->live.find(id); live != state_->live.end()) {
    live->second.handed_over = true;  // The game has given up its state.
  }
  state_->destroy(id);
}

std::vector<std::string> Scene::instances(const std::string& set) const {
  std::vector<std::string> ids;
  for (const auto& [id, each] : state_->live) {
    if (each.owned && each.set == set) {
      ids.push_back(id);
    }
  }
  return ids;
}

std::vector<Finding> Scene::load_instances(const std::string& set) {
  std::vector<Finding> earlier = take_findings();
  if (state_->unloaded.erase(set) > 0) {
    state_->bring_back_each([&](const ObjectRecord& record) {
      const auto live = state_->live.find(record.id);
      return record.is_instance() && record.set == set && !state_->removed.contains(record.id) &&
             (live == state_->live.end() || !live->second.owned);
    });
  } else {
    state_->match(&set);
  }
  return std::exchange(state_->findings, std::move(earlier));
}

Result<void> Scene::unload_instances(const std::string& set) {
  const std::vector<std::string> ids = instances(set);
  std::vector<Finding> earlier = take_findings();
  const Result<void> recorded = guarded([&] {
    for (const std::string& id : ids) {
      if (state_->live.at(id).stale) {
        state_->note("capture-failed", Severity::Error, id, "not saved, as it failed to reset");
        continue;
      }
      state_->records[id] = state_->record_of(id, state_->live.at(id));
      state_->removed.erase(id);
    }
  });
  const std::vector<Finding> found = std::exchange(state_->findings, std::move(earlier));
  SAVE_CHECK(recorded);
  if (const Finding* error = first_error(found)) {
    return Error{ErrorCode::Refused, error->message};
  }
  // A record of an instance that was removed must not come back with the set.
  std::erase_if(state_->records, [&](const auto& entry) {
    return entry.second.is_instance() && entry.second.set == set &&
           state_->removed.erase(entry.first) > 0;
  });
  state_->unloaded.insert(set);
  for (const std::string& id : ids) {
    state_->destroy(id);
  }
  return {};
}

Result<std::string> Scene::capture() {
  State& state = *state_;
  ObjectRecords next;
  for (auto& [id, each] : state.live) {
    const std::size_t noted = state.findings.size();
    if (each.stale) {
      state.note("capture-failed", Severity::Error, id, "not saved, as it failed to reset");
    } else if (!each.owned && state.is_saved_instance(id)) {
      state.note("PK-REF-003", Severity::Error, id,
                 "not saved, as a saved instance has its id; remove() that to give up its state");
    } else if (const auto done = guarded([&] { next.emplace(id, state.record_of(id, each)); });
               !done) {
      state.note("capture-failed", Severity::Error, id,
                 "it stays as it was saved: " + done.error().message);
    } else {
      state.unclaimed.erase(id);
    }
    each.handed_over = state.findings.size() == noted && !state.system.is_saving();
  }
  for (const std::string& id : std::exchange(state.left_uncaptured, {})) {
    if (!state.removed.contains(id)) {
      state.note(kLeftUncaptured, Severity::Error, id, kLeftUncapturedMessage);
    }
  }
  for (const auto& entry : state.records) {
    if (!state.removed.contains(entry.first)) {
      next.insert(entry);
    }
  }
  std::erase_if(next, [&](const auto& entry) {
    const bool retired = entry.second.is_instance() && state.system.is_retired(entry.first);
    if (retired) {
      state.note("PK-INSTANCE-001", Severity::Info, entry.first,
                 "it is retired, so it was left out");
    }
    return retired;
  });
  state.records = std::move(next);
  state.removed.clear();
  return write_objects(state.records);
}

Result<void> Scene::restore(std::string_view payload) {
  SAVE_TRY(saved, read_objects(payload));
  state_->adopt(std::move(saved));
  return {};
}

Result<void> Scene::reset() {
  state_->adopt({});
  return {};
}

std::vector<Finding> Scene::take_findings() {
  return std::exchange(state_->findings, {});
}

}  // namespace save
