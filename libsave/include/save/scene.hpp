// Saves a game's objects by id: those that its levels bring, and those that it spawns from prefabs.
// All of them share one namespace of ids.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "save/export.hpp"
#include "save/finding.hpp"
#include "save/owner.hpp"
#include "save/result.hpp"
#include "save/save_system.hpp"
#include "save/values.hpp"

namespace save {

/// Where an object is.
struct Placement {
  friend bool operator==(const Placement&, const Placement&) = default;

  Transform transform{};
  std::string parent{};  ///< The id of its parent object, which is restored first.
};

/// A game's object, or a handle to one. What it saves besides its place is up to the adapters.
class SAVE_API SceneObject {
 public:
  SceneObject() = default;
  SceneObject(const SceneObject&) = delete;
  SceneObject& operator=(const SceneObject&) = delete;
  virtual ~SceneObject() = default;

  /// Called by each capture. By default, it returns what place() was last given.
  virtual Placement placement() const { return placement_; }
  /// Called by a spawn, and by a restore before any adapter.
  virtual void place(const Placement& placement) { placement_ = placement; }
  /// Resets the object to its state in the level. Called where a loaded save or a new game has no
  /// record of the object, and before a restore if the object was in another playthrough or has a
  /// component that its record lacks. Without it, the object carries that state into the loaded
  /// playthrough.
  virtual void reset() {}
  /// While false, the object's record waits, as do those of its child objects, and saves keep them
  /// as they are. See SaveSystem::deliver_pending(). It must not throw.
  virtual bool ready_to_restore() const { return true; }

 private:
  Placement placement_;
};

/// Saves one kind of component, which the save and the findings call a part, on each object that
/// has it. An exception is reported like an Error.
struct ContextAdapter {
  std::string type;  ///< The component's name in the save.
  /// Whether the object has the component now.
  std::function<bool(const SceneObject&)> fits;
  std::function<FactMap(const SceneObject&)> capture;
  std::function<Result<void>(SceneObject&, const FactMap&)> restore;
};

/// An adapter for the objects that are a `Kind`.
template <class Kind>
ContextAdapter adapter_for(std::string type, std::function<FactMap(const Kind&)> capture,
                           std::function<Result<void>(Kind&, const FactMap&)> restore) {
  return {std::move(type),
          [](const SceneObject& object) { return dynamic_cast<const Kind*>(&object) != nullptr; },
          [capture = std::move(capture)](const SceneObject& object) {
            return capture(dynamic_cast<const Kind&>(object));
          },
          [restore = std::move(restore)](SceneObject& object, const FactMap& facts) {
            return restore(dynamic_cast<Kind&>(object), facts);
          }};
}

/// Owns the section "libsave.scene"; register it like any owner. What cannot be restored is a
/// finding, and the rest is restored. Its record stays in later saves, unless it is of a component
/// that the object no longer has. Adapters, and an object's own functions, must not add or remove
/// objects.
class SAVE_API Scene final : public PackageOwner {
 public:
  /// Makes an instance that is to have this id. Null is a failure. It must not call the Scene.
  using Factory = std::function<std::unique_ptr<SceneObject>(const std::string& id)>;

  /// `system` has the retired ids, and must outlive the Scene.
  explicit Scene(const SaveSystem& system);
  /// Destroys the instances.
  ~Scene() override;

  /// Fails if the type is empty or taken, or a function is missing.
  Result<void> add_adapter(ContextAdapter adapter);
  /// Fails if the key is empty or taken.
  Result<void> add_prefab(const std::string& key, Factory factory);

  /// Registers an object that the game owns, which must outlive the result. While the save is
  /// pending, it is restored at once from its record; take_findings() has what went wrong with
  /// that. Fails with PK-REF-003 in its message if a loaded object or a saved instance has the id.
  Result<Registration> add(const std::string& id, SceneObject& object);
  /// Null if no object or instance has the id.
  SceneObject* find(const std::string& id) const;

  /// Makes an instance in a named set, and returns its id: `id`, or a new_runtime_id(). The Scene
  /// owns it until remove(), or a load that lacks it or gives it other components. Nothing is made
  /// for an unknown key, for an id that a loaded or saved object has (PK-REF-003), or for a retired
  /// id (PK-INSTANCE-001).
  Result<std::string> spawn(const std::string& set, const std::string& prefab_key,
                            std::string id = {}, const Placement& placement = {});
  /// Destroys the instance with this id, or forgets the record of an object that is not loaded.
  /// Later saves leave it out. To keep earlier ones from bringing it back, retire the id.
  void remove(const std::string& id);
  /// The ids of a set's instances, sorted.
  std::vector<std::string> instances(const std::string& set) const;
  /// Makes the instances of an unloaded set again, beside any that were spawned into it since. For
  /// any other set, reuses, makes and destroys instances until it is as it was last loaded or
  /// captured, as restore() does. Returns what could not be done.
  std::vector<Finding> load_instances(const std::string& set);
  /// Records a set's instances as they are now and destroys them, as when their level is left. They
  /// stay in later saves, and load_instances() or a load makes them again. After an Error, no
  /// instance has been destroyed.
  Result<void> unload_instances(const std::string& set);

  std::string package_id() const override { return "libsave.scene"; }
  std::int32_t schema_version() const override { return 1; }
  Result<std::string> capture() override;
  /// Fails, and changes nothing, if the payload claims an id twice.
  Result<void> restore(std::string_view payload) override;
  /// Destroys the instances, forgets all records, and resets the game's own objects.
  Result<void> reset() override;
  std::vector<Finding> take_findings() override;
  Result<Encoder> capture_values() override;

 private:
  friend class OwnerSession;

  std::vector<Finding> restore_waiting();

  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace save
