// The metadata that a load menu shows for a save. It is stored near the start of the root, so that
// it can be read without the rest.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/roots/root.hpp"

namespace save {

struct SlotMetadata {
  /// Rises with each save of a slot or of its autosaves. Unlike the clock, it never goes back.
  std::uint64_t serial = 0;
  std::chrono::system_clock::time_point saved_at{};
  SlotSummary summary{};
  /// The time at which the playthrough began, which serves as its id. Empty if the save lacks it.
  std::string playthrough{};
};

/// Whether both saves have the same playthrough id, or either has none.
inline bool may_share_playthrough(const SlotMetadata& a, const SlotMetadata& b) {
  return a.playthrough == b.playthrough || a.playthrough.empty() || b.playthrough.empty();
}

/// For a root with no metadata, the time is that of its latest section.
SlotMetadata metadata_of(const Document& root, const RootFormat& format);

/// The result of looking for the metadata in the first bytes of a root.
struct MetadataInHead {
  std::optional<SlotMetadata> metadata{};
  /// If the metadata is cut off, this is roughly how many bytes must be read to get all of it.
  std::size_t wanted = 0;
};
MetadataInHead metadata_in_head(std::string_view head, const RootFormat& format);

/// Returns the root with its metadata set to these values and the current time.
Result<Document> with_metadata(const Document& root, const RootFormat& format,
                               std::optional<int> slot_index, std::uint64_t serial,
                               const SlotSummary& summary);

}  // namespace save
