// What a save says about itself for a load menu. It lies near the start of the root, so that it can
// be read without the rest.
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
  /// When the playthrough began, which tells it from others. Empty if the save does not say.
  std::string playthrough{};
};

/// True also if either does not name its playthrough.
inline bool may_share_playthrough(const SlotMetadata& a, const SlotMetadata& b) {
  return a.playthrough == b.playthrough || a.playthrough.empty() || b.playthrough.empty();
}

/// For a root with no metadata, the time is that of its latest section.
SlotMetadata metadata_of(const Document& root, const RootFormat& format);

/// What the first bytes of a root show.
struct MetadataInHead {
  std::optional<SlotMetadata> metadata{};
  /// If they hold only the start of it, roughly how many bytes hold it all.
  std::size_t wanted = 0;
};
MetadataInHead metadata_in_head(std::string_view head, const RootFormat& format);

/// The root with this serial and summary, the slot's number if it has one, and the time now.
Result<Document> with_metadata(const Document& root, const RootFormat& format,
                               std::optional<int> slot_index, std::uint64_t serial,
                               const SlotSummary& summary);

}  // namespace save
