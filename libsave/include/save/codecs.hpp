// Converts between a game's own types and the records of a Wyrd.Ecs world. A codec alone decides
// what its payload is, so binary and JSON ones are alike here.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <typeindex>
#include <utility>
#include <vector>

#include "save/export.hpp"
#include "save/fields.hpp"
#include "save/result.hpp"
#include "save/wyrd.hpp"

namespace save::wyrd {

/// A random id for a new entity.
SAVE_API EntityId new_entity_id();

/// How a component or a relation of the type T is stored.
template <class T>
struct Codec {
  std::string name;  ///< The type's name in the save.
  std::function<std::string(const T&)> encode;
  /// An Error or an exception fails the load before the game's world is touched.
  std::function<Result<T>(std::string_view payload)> decode;
  std::optional<std::uint32_t> hash{};  ///< Identifies the current layout of the payload.
};

/// Stores the JSON of to_payload(), so T needs a table in kFields.
template <class T>
Codec<T> json_codec(std::string name, std::optional<std::uint32_t> hash = {}) {
  return {std::move(name),
          [](const T& value) {
            Result<std::string> json = to_payload(value);
            return json ? *std::move(json) : throw std::invalid_argument(json.error().message);
          },
          from_payload<T>, hash};
}

/// Stores the value's memory, as Wyrd.Ecs does for a struct with no references. So T must hold no
/// pointer, should have no padding, and needs a new hash whenever its layout changes.
template <class T>
  requires std::is_trivially_copyable_v<T>
Codec<T> binary_codec(std::string name, std::optional<std::uint32_t> hash = {}) {
  return {std::move(name),
          [](const T& value) {
            return std::string(reinterpret_cast<const char*>(&value), sizeof value);
          },
          [](std::string_view payload) -> Result<T> {
            T value{};
            if (payload.size() != sizeof value) {
              return Error{ErrorCode::Damaged, "its payload has " + std::to_string(payload.size()) +
                                                   " bytes, and its type has " +
                                                   std::to_string(sizeof value)};
            }
            payload.copy(reinterpret_cast<char*>(&value), sizeof value);
            return value;
          },
          hash};
}

/// The types that a world is saved with. Each `restore` puts a loaded value into the game's world,
/// and must not throw. Adding fails, and changes nothing, if the type or its name is already
/// registered.
class SAVE_API CodecRegistry {
 public:
  /// A value that an entity has.
  template <class T>
  Result<void> add_component(const Codec<T>& codec, std::function<void(EntityId, T)> restore) {
    return add_valued<T>(RecordKind::Component, codec,
                         [restore = std::move(restore)](EntityId entity, EntityId, T value) {
                           restore(entity, std::move(value));
                         });
  }
  /// A value on an edge from one entity to another.
  template <class T>
  Result<void> add_relation(const Codec<T>& codec,
                            std::function<void(EntityId source, EntityId target, T)> restore) {
    return add_valued<T>(RecordKind::Relation, codec, std::move(restore));
  }
  /// A mark with no value. T only identifies it.
  template <class T>
  Result<void> add_tag(std::string name, std::function<void(EntityId)> restore) {
    return add(typeid(T),
               {RecordKind::Tag,
                std::move(name),
                {},
                {},
                [restore = std::move(restore)](const Record& record) -> Result<Restorer> {
                  return Restorer([restore, entity = record.entity] { restore(entity); });
                }});
  }
  /// Records saved as `old_name` load as the type that is registered as `name`.
  Result<void> add_alias(const std::string& old_name, const std::string& name);
  /// Turns the payloads of a registered type from one hash into another. Steps run only where both
  /// the record and the codec have a hash. Fails if another step starts from the same one.
  Result<void> add_step(const std::string& name, std::uint32_t from, std::uint32_t to,
                        std::function<Result<std::string>(std::string_view payload)> migrate);

 private:
  friend class Changes;
  friend class WorldFile;

  using Restorer = std::function<void()>;
  struct HashStep {
    std::uint32_t to;
    std::function<Result<std::string>(std::string_view)> migrate;
  };
  struct RegisteredType {
    RecordKind kind;
    std::string name;
    std::optional<std::uint32_t> hash;
    std::function<std::string(const void*)> encode;
    std::function<Result<Restorer>(const Record&)> decode;
    std::map<std::uint32_t, HashStep> steps{};
  };

  template <class T>
  Result<void> add_valued(RecordKind kind, const Codec<T>& codec,
                          std::function<void(EntityId, EntityId, T)> restore) {
    return add(typeid(T), {kind, codec.name, codec.hash,
                           [encode = codec.encode](const void* value) {
                             return encode(*static_cast<const T*>(value));
                           },
                           [decode = codec.decode, restore = std::move(restore)](
                               const Record& record) -> Result<Restorer> {
                             SAVE_TRY(value, decode(record.payload));
                             return Restorer([restore, entity = record.entity,
                                              target = record.target, decoded = std::move(value)] {
                               restore(entity, target, decoded);
                             });
                           }});
  }
  Result<void> add(std::type_index type, RegisteredType registered);
  // None for a record whose type is not registered.
  Result<std::optional<Restorer>> decode(Record record) const;

  std::map<std::type_index, RegisteredType> types_;
  std::map<std::string, std::type_index, std::less<>> names_;
};

/// What happened to a world in one tick, in order; or a whole world, as if it had just been built.
/// Values are encoded at once, so nothing refers to the game's memory afterwards. Naming a type
/// that is not registered as that kind makes the write of these changes fail.
class SAVE_API Changes {
 public:
  /// `codecs` must outlive the calls below.
  explicit Changes(const CodecRegistry& codecs) : codecs_(&codecs) {}

  /// Gives the entity this component, replacing any of the same type.
  template <class T>
  Changes& set(EntityId entity, const T& value) {
    return add(EventKind::ComponentChanged, typeid(T), entity, {}, &value);
  }
  /// Takes a component away.
  template <class T>
  Changes& remove(EntityId entity) {
    return add(EventKind::ComponentRemoved, typeid(T), entity, {}, nullptr);
  }
  /// Makes or replaces an edge.
  template <class T>
  Changes& link(EntityId source, EntityId target, const T& value) {
    return add(EventKind::RelationLinked, typeid(T), source, target, &value);
  }
  /// Takes an edge away.
  template <class T>
  Changes& unlink(EntityId source, EntityId target) {
    return add(EventKind::RelationUnlinked, typeid(T), source, target, nullptr);
  }
  /// Puts a tag on, or takes it off.
  template <class T>
  Changes& tag(EntityId entity, bool on = true) {
    return add(on ? EventKind::TagAdded : EventKind::TagRemoved, typeid(T), entity, {}, nullptr);
  }
  /// Says that an entity is new. It is saved only once it has something on it.
  Changes& create(EntityId entity);
  /// Removes all that the entity has, and every edge to or from it. Its id may be used again.
  Changes& destroy(EntityId entity);

 private:
  friend class WorldFile;

  struct StoredEvent {
    EventKind kind;
    EntityId entity;
    EntityId target{};
    std::string type{};
    std::optional<std::uint32_t> hash{};
    std::string payload{};
  };

  Changes& add(EventKind kind, std::type_index type, EntityId entity, EntityId target,
               const void* value);
  // The events point into this object.
  Result<std::vector<Event>> events(std::int32_t tick) const;

  const CodecRegistry* codecs_;
  std::vector<StoredEvent> events_;
  std::optional<Error> error_;
};

}  // namespace save::wyrd
