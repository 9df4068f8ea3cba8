#include "save/scene.hpp"

#include <utility>

#include "runtime/owners/scene_state.hpp"

namespace save {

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
    state.reset_unsaved(id, added);
  }
  return Registration([weak = std::weak_ptr(state_), id] {
    if (const auto scene = weak.lock()) {
      const auto gone = scene->live.extract(id);
      scene->left_in[id] = gone.mapped().playthrough;
      if (scene->waiting.erase(id) == 0 && !gone.mapped().handed_over) {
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
  if (state_->is_saved_instance(id)) {
    state_->destroyed.insert(id);
  }
  state_->waiting.erase(id);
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
      if (state_->waiting.contains(id)) {
        continue;
      }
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
    return entry.second->is_instance() && entry.second->set == set &&
           state_->removed.erase(entry.first) > 0;
  });
  state_->unloaded.insert(set);
  for (const std::string& id : ids) {
    state_->destroy(id);
  }
  return {};
}

Result<std::string> Scene::capture() {
  SAVE_TRY(encode, capture_values());
  return encode();
}

Result<PackageOwner::Encoder> Scene::capture_values() {
  State& state = *state_;
  std::vector<RecordPtr> replaced = state.update_records();
  std::vector<RecordPtr> saved;
  saved.reserve(state.records.size());
  std::erase_if(state.records, [&](const auto& entry) {
    const auto& [id, record] = entry;
    if (!state.system.is_retired(id) || !record->is_instance()) {
      saved.push_back(record);
      return false;
    }
    state.note("PK-INSTANCE-001", Severity::Info, id, "it is retired, so it was left out");
    state.waiting.erase(id);
    return true;
  });
  for (const std::string& id :
       state.system.is_saving() ? std::exchange(state.destroyed, {}) : state.destroyed) {
    if (!state.records.contains(id)) {
      state.note("instance-destroyed", Severity::Info, id, "it was destroyed, so it was left out");
    }
  }
  // The encoder captures the replaced records, so that the background thread frees them.
  return Encoder(
      [all = std::move(saved), garbage = std::move(replaced)] { return write_objects(all); });
}

std::vector<Finding> Scene::restore_waiting() {
  std::vector<Finding> earlier = take_findings();
  if (const std::set<std::string> ids = std::exchange(state_->waiting, {}); !ids.empty()) {
    state_->bring_back_each([&](const ObjectRecord& record) { return ids.contains(record.id); });
  }
  return std::exchange(state_->findings, std::move(earlier));
}

Result<void> Scene::restore(std::string_view payload) {
  SAVE_TRY(saved, read_objects(payload));
  state_->is_from_save = true;
  state_->adopt(std::move(saved));
  return {};
}

Result<void> Scene::reset() {
  state_->is_from_save = false;
  state_->adopt({});
  return {};
}

std::vector<Finding> Scene::take_findings() {
  return std::exchange(state_->findings, {});
}

}  // namespace save
