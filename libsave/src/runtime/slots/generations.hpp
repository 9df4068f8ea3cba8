// A slot's numbered backups and autosaves, which the code calls its relatives or generations. Each
// is a slot of its own, such as NAME.autosave-2. The numbers say nothing of their age: a new one
// replaces the oldest, so that nothing is renamed.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "runtime/slots/game_store.hpp"

namespace save {

enum class Generation : std::uint8_t { Main, Autosave, Backup };

struct SlotName {
  std::string main;  ///< The name of the slot that it belongs to.
  Generation kind;
};

/// A kind that the settings do not use is not recognised.
SlotName split_slot_name(const std::string& name, const SaveBackendSettings& settings);

struct Relative {
  bool is_empty() const { return !metadata && metadata.error().code == ErrorCode::NotFound; }

  std::string name;
  Generation kind;
  Result<SlotMetadata> metadata;
};

/// The slot's autosaves and backups: as many as the settings say, empty or not, and then any that
/// are left from a higher setting.
Result<std::vector<Relative>> relatives_of(const GameStore& store, const std::string& main);
/// The one to replace, among the first `count` of its kind: an empty one, else a damaged one, else
/// the oldest.
const Relative& next_to_replace(const std::vector<Relative>& all, Generation kind, int count);
/// The saves of the slot's latest playthrough, and `main` if it is empty, in the order in which to
/// try loading them.
Result<std::vector<Relative>> newest_first(const GameStore& store, const std::string& main);

/// The main slot is deleted last, so that an interrupted call leaves no older save to fall back to.
Result<void> delete_with_relatives(const GameStore& store, const std::string& main);
/// Refused if there is a save among `all`, which are the relatives of the empty slot `main`.
Result<void> check_no_generations(const GameStore& store, const std::string& main,
                                  const std::vector<Relative>& all);

using OnRenamed = std::function<void(const std::string& from, const std::string& to)>;
/// It copies every slot, then calls `on_renamed` for each, and then deletes the old ones.
Result<void> rename_with_relatives(const GameStore& store, const std::string& from,
                                   const std::string& to, const OnRenamed& on_renamed);

}  // namespace save
