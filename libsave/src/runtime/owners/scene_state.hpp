// The state of a Scene. It restores live objects from saved records, and captures them into
// records.
#pragma once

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
#include "save/scene.hpp"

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
      waiting.erase(id);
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

  // Whether the object's components differ from the record's, so that it must be reset or
  // recreated. A component that the object lacks counts only if the object is from another
  // playthrough: within one, a component that the game has destroyed stays destroyed.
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
                   (found->second->is_instance() && system.is_retired(id))
               ? nullptr
               : found->second.get();
  }

  bool is_saved_instance(const std::string& id) const {
    const ObjectRecord* record = saved_record(id);
    return record != nullptr && record->is_instance();
  }

  void restore_object(Live& target, const ObjectRecord& record) {
    const std::string& id = record.id;
    if (!target.object->ready_to_restore() || waiting.contains(record.parent)) {
      waiting.insert(id);
      return;
    }
    waiting.erase(id);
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

  // Makes the live objects of `set` match the records: it destroys the instances that do not match,
  // and then restores each record. A null `set` means all objects.
  void match(const std::string* set) {
    std::vector<std::string> strays;
    for (const auto& [id, each] : live) {
      const auto record = records.find(id);
      const bool saved = record != records.end() && (set == nullptr || record->second->set == *set);
      if (saved ? record->second->prefab_key != each.prefab_key || system.is_retired(id) ||
                      (each.owned && has_other_components(each, *record->second))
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
      if (is_wanted(*record)) {
        wanted.push_back({id, record->parent});
      }
    }
    for (const std::string& id : restore_order(wanted)) {
      bring_back(*records.at(id));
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

  void reset_unsaved(const std::string& id, Live& target) {
    if (is_from_save && saved_record(id) == nullptr) {
      note("no-entry", Severity::Info, id, "the save has no record of it, so it was reset");
    }
    reset_object(id, target);
  }

  void adopt(ObjectRecords saved) {
    records = std::move(saved);
    waiting.clear();
    destroyed.clear();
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
        reset_unsaved(id, each);
      }
    }
    match(nullptr);
  }

  RecordPtr record_of(const std::string& id, const Live& source) {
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
            old != records.end() && old->second->components.contains(adapter.type)) {
          record.components.emplace(adapter.type, old->second->components.at(adapter.type));
        }
      }
    }
    return std::make_shared<ObjectRecord>(std::move(record));
  }

  // Null if the object's record must stay as it is.
  RecordPtr capture_object(const std::string& id, Live& each) {
    if (waiting.contains(id)) {
      if (each.object->ready_to_restore() && !waiting.contains(records.at(id)->parent)) {
        note("capture-failed", Severity::Error, id,
             "it is not restored yet; call deliver_pending()");
      }
      return nullptr;
    }
    RecordPtr record;
    const std::size_t noted = findings.size();
    if (each.stale) {
      note("capture-failed", Severity::Error, id, "not saved, as it failed to reset");
    } else if (!each.owned && is_saved_instance(id)) {
      note("PK-REF-003", Severity::Error, id,
           "not saved, as a saved instance has its id; remove() that to give up its state");
    } else if (const auto done = guarded([&] { record = record_of(id, each); }); !done) {
      note("capture-failed", Severity::Error, id,
           "it stays as it was saved: " + done.error().message);
    } else {
      unclaimed.erase(id);
    }
    each.handed_over = findings.size() == noted && !system.is_saving();
    return record;
  }

  // Brings the records up to date, and returns those that it replaced.
  std::vector<RecordPtr> update_records() {
    std::erase_if(left_uncaptured, [&](const std::string& id) { return removed.contains(id); });
    std::vector<RecordPtr> replaced;
    replaced.reserve(records.size());
    auto at = records.begin();  // Both maps are in order of id, so no record needs a search.
    for (auto& [id, each] : live) {
      if (RecordPtr record = capture_object(id, each)) {
        while (at != records.end() && at->first < id) {
          ++at;
        }
        at = at != records.end() && at->first == id ? at : records.try_emplace(at, id);
        replaced.push_back(std::exchange((at++)->second, std::move(record)));
        removed.erase(id);
      }
    }
    for (const std::string& id : std::exchange(left_uncaptured, {})) {
      note(kLeftUncaptured, Severity::Error, id, kLeftUncapturedMessage);
    }
    for (const std::string& id : std::exchange(removed, {})) {
      records.erase(id);
    }
    return replaced;
  }

  const SaveSystem& system;
  std::map<std::string, ContextAdapter> adapters;
  std::map<std::string, Factory> prefabs;
  ObjectRecords records;            // The records as last loaded or captured.
  std::set<std::string> removed;    // The ids of records that the game has removed since.
  std::set<std::string> unclaimed;  // The records that no object has restored since the load.
  std::set<std::string> unloaded;   // The sets that the game has unloaded since the load.
  std::set<std::string> left_uncaptured;
  std::set<std::string> waiting;    // The objects that are not ready for their records.
  std::set<std::string> destroyed;  // The saved instances that were removed since the last save.
  std::map<std::string, std::uint64_t> left_in;  // Each unregistered object's playthrough.
  bool begun = false;
  bool is_from_save = false;  // The records came from a save, and not from a new game.
  std::vector<Finding> findings;
  std::map<std::string, Live> live;
};

}  // namespace save
