// The files of Wyrd.Ecs, record by record. Payloads are bytes here, so both its binary and its JSON
// flavour are covered. For anything above records, read the slot as a Document.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "save/bundle.hpp"
#include "save/document.hpp"
#include "save/export.hpp"
#include "save/finding.hpp"
#include "save/result.hpp"

namespace save::wyrd {

/// 128 random bits.
struct SAVE_API EntityId {
  /// 32 hex digits, as in a section's id.
  std::string text() const;
  friend auto operator<=>(const EntityId&, const EntityId&) = default;

  std::uint64_t high = 0;
  std::uint64_t low = 0;
};

/// The values are those stored in a checkpoint.
enum class RecordKind : std::uint8_t { Component, Relation, Tag };

/// The views are not owned: after a read, they point into the bytes that were read.
struct Record {
  friend bool operator==(const Record&, const Record&) = default;

  RecordKind kind = RecordKind::Component;
  EntityId entity{};
  EntityId target{};  ///< Only a relation has one.
  std::string_view type{};
  std::optional<std::uint32_t> hash{};
  std::string_view payload{};
};

/// The values are those stored in a log.
enum class EventKind : std::uint8_t {
  ComponentChanged,
  EntityCreated,
  EntityDestroyed,
  ComponentAdded,
  ComponentRemoved,
  RelationLinked,
  RelationUnlinked,
  TagAdded,
  TagRemoved,
};

/// One record of a log.
struct Event {
  EventKind kind = EventKind::ComponentChanged;
  std::int32_t tick = 0;
  Record record{};  ///< Its kind follows from the event's, and is ignored in writing.
};

/// A whole world at one tick.
struct Checkpoint {
  std::int32_t tick = 1;
  std::vector<Record> records{};
};

/// One file of a log.
struct Segment {
  std::vector<Event> events;
  std::size_t sound_size = 0;  ///< Less than the segment's size where its tail is torn.
};

/// Unlike the game's reader, it fails for a truncated or damaged checkpoint.
SAVE_API Result<Checkpoint> read_checkpoint(std::string_view bytes);
/// The records in the order given, unchecked.
SAVE_API std::string write_checkpoint(const Checkpoint& checkpoint);

/// A torn tail is skipped. Damage with an intact record after it is an error.
SAVE_API Result<Segment> read_segment(std::string_view bytes);
/// A header, and then the events in the order given.
SAVE_API std::string write_segment(std::span<const Event> events);

/// What compact() made. Nothing has been stored.
struct Compaction {
  Bundle bundle;  ///< The new checkpoint, and the segments that are not wholly in it.
  World world;
  std::vector<Finding> findings;
};

/// Merges a slot's log into its checkpoint, up to `options.tick`, in memory. Fails with Usage for a
/// slot of another format.
SAVE_API Result<Compaction> compact(const Bundle& bundle, const ReadOptions& options = {});

/// The records of one type, kind and schema hash.
struct TypeCount {
  const Section* first;  ///< Points into the document's sections().
  std::size_t count = 0;
  std::size_t bytes = 0;
};

/// The records of a world, counted by type, in order of name.
SAVE_API std::vector<TypeCount> count_types(const Document& world);
/// How many entities have a record, or are the target of a relation.
SAVE_API std::size_t count_entities(const Document& world);

}  // namespace save::wyrd
