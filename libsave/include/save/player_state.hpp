// A ready-made record of the player, and its owner. The JSON keys are libsave's own: those of ZOA's
// record are not known.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "save/export.hpp"
#include "save/owner.hpp"
#include "save/result.hpp"
#include "save/values.hpp"

namespace save {

/// Some number of one item.
struct ItemStack {
  friend bool operator==(const ItemStack&, const ItemStack&) = default;

  std::string item_id{};
  std::int64_t count = 1;
  std::string stack_id{};  ///< Fixed for the stack's life, so that a diff can follow it.
};

/// Health, stamina or the like.
struct Vital {
  friend bool operator==(const Vital&, const Vital&) = default;

  float current = 0;
  float maximum = 0;
};

/// What one feature adds to the player's record. libsave never looks inside `payload`.
struct PlayerSnapshotSection {
  friend bool operator==(const PlayerSnapshotSection&, const PlayerSnapshotSection&) = default;

  std::string id{};
  std::int32_t schema_version = 1;
  std::string payload{};
};

/// The player at one moment. Ids and the reason are whatever text the game uses.
struct PlayerStateSnapshot {
  friend bool operator==(const PlayerStateSnapshot&, const PlayerStateSnapshot&) = default;

  std::string snapshot_id{};  ///< If empty, a capture makes one up.
  std::string session_id{};
  std::string profile_id{};
  std::string level_id{};
  std::string scene_id{};
  std::string mode_id{};
  std::string spawn_point_id{};
  std::string capture_reason{};
  std::int64_t captured_at_unix_ms = 0;  ///< If 0, a capture reads the clock.
  Transform transform{};
  std::map<std::string, Vital> vitals{};  ///< By name.
  std::vector<ItemStack> inventory{};
  std::map<std::string, ItemStack> equipment{};  ///< By where it is worn.
  std::vector<PlayerSnapshotSection> sections{};
};

/// Saves a PlayerStateSnapshot. A section with a member that the record lacks fails to restore, and
/// so is kept, rather than lose that member.
class SAVE_API PlayerStateOwner final : public PackageOwner {
 public:
  /// The game's side. What the functions refer to must outlive the owner's registration.
  struct Rig {
    std::function<PlayerStateSnapshot()> capture;
    /// Given an empty record where the save has no section.
    std::function<Result<void>(const PlayerStateSnapshot&)> restore;
    /// While false, as before the player has spawned, the section stays pending.
    std::function<bool()> exists = [] { return true; };
  };

  /// Register it with SaveSystem::owners().
  explicit PlayerStateOwner(Rig rig, std::string package_id = "com.zoa.player-state");

  std::string package_id() const override { return package_id_; }
  std::int32_t schema_version() const override { return 1; }
  Result<std::string> capture() override;
  Result<void> restore(std::string_view payload) override;
  Result<void> reset() override;
  bool ready() const override { return rig_.exists(); }

 private:
  Rig rig_;
  std::string package_id_;
};

}  // namespace save
