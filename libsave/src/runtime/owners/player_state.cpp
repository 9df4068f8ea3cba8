#include "save/player_state.hpp"

#include <chrono>
#include <utility>

#include "runtime/owners/fields.hpp"

namespace save {
namespace fields {

template <>
inline constexpr auto kTable<Vital> =
    std::tuple{at("current", &Vital::current), at("maximum", &Vital::maximum)};
template <>
inline constexpr auto kTable<PlayerSnapshotSection> =
    std::tuple{at("id", &PlayerSnapshotSection::id),
               at("schemaVersion", &PlayerSnapshotSection::schema_version),
               at("payload", &PlayerSnapshotSection::payload)};
template <>
inline constexpr auto kTable<PlayerStateSnapshot> =
    std::tuple{at("snapshotId", &PlayerStateSnapshot::snapshot_id),
               at("sessionId", &PlayerStateSnapshot::session_id),
               at("profileId", &PlayerStateSnapshot::profile_id),
               at("levelId", &PlayerStateSnapshot::level_id),
               at("sceneId", &PlayerStateSnapshot::scene_id),
               at("modeId", &PlayerStateSnapshot::mode_id),
               at("spawnPointId", &PlayerStateSnapshot::spawn_point_id),
               at("captureReason", &PlayerStateSnapshot::capture_reason),
               at("capturedAtUnixMs", &PlayerStateSnapshot::captured_at_unix_ms),
               at("transform", &PlayerStateSnapshot::transform),
               at("vitals", &PlayerStateSnapshot::vitals),
               at("inventory", &PlayerStateSnapshot::inventory),
               at("equipment", &PlayerStateSnapshot::equipment),
               at("sections", &PlayerStateSnapshot::sections)};

}  // namespace fields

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
  return fields::write(snapshot);
}

Result<void> PlayerStateOwner::restore(std::string_view payload) {
  SAVE_TRY(snapshot, fields::parse<PlayerStateSnapshot>(payload));
  return rig_.restore(snapshot);
}

Result<void> PlayerStateOwner::reset() {
  return rig_.restore({});
}

}  // namespace save
