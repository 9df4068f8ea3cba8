#include "save/player_state.hpp"

#include <chrono>
#include <utility>

#include "runtime/owners/item_fields.hpp"

namespace save {

template <>
inline constexpr auto kFields<Vital> =
    std::tuple{field("current", &Vital::current), field("maximum", &Vital::maximum)};
template <>
inline constexpr auto kFields<PlayerSnapshotSection> =
    std::tuple{field("id", &PlayerSnapshotSection::id),
               field("schemaVersion", &PlayerSnapshotSection::schema_version),
               field("payload", &PlayerSnapshotSection::payload)};
template <>
inline constexpr auto kFields<PlayerStateSnapshot> =
    std::tuple{field("snapshotId", &PlayerStateSnapshot::snapshot_id),
               field("sessionId", &PlayerStateSnapshot::session_id),
               field("profileId", &PlayerStateSnapshot::profile_id),
               field("levelId", &PlayerStateSnapshot::level_id),
               field("sceneId", &PlayerStateSnapshot::scene_id),
               field("modeId", &PlayerStateSnapshot::mode_id),
               field("spawnPointId", &PlayerStateSnapshot::spawn_point_id),
               field("captureReason", &PlayerStateSnapshot::capture_reason),
               field("capturedAtUnixMs", &PlayerStateSnapshot::captured_at_unix_ms),
               field("transform", &PlayerStateSnapshot::transform),
               field("vitals", &PlayerStateSnapshot::vitals),
               field("inventory", &PlayerStateSnapshot::inventory),
               field("equipment", &PlayerStateSnapshot::equipment),
               field("sections", &PlayerStateSnapshot::sections)};

PlayerStateOwner::PlayerStateOwner(Rig rig, std::string package_id)
    : rig_(std::move(rig)), package_id_(std::move(package_id)) {}

Result<std::string> PlayerStateOwner::capture() {
  PlayerStateSnapshot snapshot = rig_.capture();
  if (snapshot.snapshot_id.empty()) {
    snapshot.snapshot_id = new_stable_id();
  }
  if (snapshot.captured_at_unix_ms == 0) {
    snapshot.captured_at_unix_ms =
        std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  }
  return to_payload(snapshot);
}

Result<void> PlayerStateOwner::restore(std::string_view payload) {
  SAVE_TRY(snapshot, from_payload<PlayerStateSnapshot>(payload));
  return rig_.restore(snapshot);
}

Result<void> PlayerStateOwner::reset() {
  return rig_.restore({});
}

}  // namespace save
