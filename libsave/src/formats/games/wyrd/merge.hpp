// Applies a slot's log to its checkpoint, by the rules of the game's own merger.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "save/wyrd.hpp"

namespace save::wyrd {

/// The fields that identify a record.
struct Key {
  explicit Key(const Record& record)
      : kind(record.kind), entity(record.entity), target(record.target), type(record.type) {}
  friend bool operator==(const Key&, const Key&) = default;

  RecordKind kind;
  EntityId entity;
  EntityId target;
  std::string_view type;
};

/// Used instead of a Key in hash tables, because it is smaller.
struct KeyOf {
  friend bool operator==(KeyOf a, KeyOf b) { return Key(*a.record) == Key(*b.record); }

  const Record* record;
};

struct Hash {
  std::size_t operator()(const EntityId& id) const;
  std::size_t operator()(const Key& key) const;
  std::size_t operator()(KeyOf key) const { return (*this)(Key(*key.record)); }
};

struct Merged {
  Bytes checkpoint;  ///< The slot's own bytes, if the log changes nothing.
  World world;
  std::vector<Finding> findings;
};

/// Appends the events that start a new entity under an id that may have been destroyed: its
/// destruction, directly followed by its creation. Wyrd.Ecs never reuses an id, so it writes no
/// such pair.
void append_reuse(std::vector<Event>& events, EntityId entity, std::int32_t tick);

/// Whether the slot holds a checkpoint, a log or both, even if they are damaged.
bool is_wyrd(const Bundle& bundle);

/// Checks every frame. An error does not name the save.
Result<Merged> merge(const Bundle& bundle, std::optional<std::int32_t> tick);

/// `bundle` with `checkpoint` as its save, and without the segments that went into it.
Bundle merged_bundle(Bundle bundle, Bytes checkpoint, const World& world);

}  // namespace save::wyrd
