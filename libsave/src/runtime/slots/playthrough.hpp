// Tracks which saves a playthrough has loaded or written, and therefore may replace.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "runtime/slots/game_store.hpp"
#include "runtime/slots/retired_ids.hpp"

namespace save {

struct Playthrough {
  /// Whether the playthrough loaded or wrote the save in the slot `name`.
  bool owns(const std::string& name, const OpenedSlot& place) const;
  /// Refused if the slot holds a save that needs Replace::AnySave.
  Result<void> check_replaceable(const std::string& name, const OpenedSlot& place) const;
  /// Lets the playthrough replace the save that the slot holds now, though it is not its own.
  void allow_replacing(const std::string& name, const OpenedSlot& place);
  void mark_own(const std::string& name, const Bytes& save);
  void rename(const std::string& from, const std::string& to);
  void forget_saves();

  /// The slots that a change of the retired list goes to, while `active` is the active slot.
  std::vector<std::string> slots_with_list(const std::string& active,
                                           const SaveBackendSettings& settings) const;
  /// Writes the changes to the list, or with `forget` removes it.
  Result<void> write_retired(const Storage& storage, const std::string& active, bool forget);

  RetiredIds retired;
  /// For each slot, the digest of the save that this playthrough left there. After a failed write
  /// there are two candidates.
  std::map<std::string, std::set<std::string>> own_saves;
  std::map<std::string, std::string> replaceable;  ///< By slot, the digest of a save.
  std::string latest;  ///< The slot that the playthrough was last loaded from or saved in.
};

}  // namespace save
