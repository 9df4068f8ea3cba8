// The copies that a write over a damaged or missing save sets aside. Only a wipe deletes them.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "save/backend.hpp"

namespace save {

/// The copies to keep, by name. Each part of the intact backup becomes "sound-DIGESTPART", since
/// the next save would replace that backup. Each part of what the slot held becomes
/// "damaged-DIGESTPART".
inline std::map<std::string, Bytes> set_aside_by(const SlotWrite& write) {
  std::map<std::string, Bytes> copies;
  const auto add = [&](const char* kind, const Bundle& bundle) {
    const std::string prefix = kind + digest(bundle);
    for (const auto& [part, bytes] : bundle.parts) {
      copies.emplace(prefix + part, bytes);
    }
  };
  if (write.sound_backup && write.sound_backup != write.next) {
    add("sound-", *write.sound_backup);
  }
  if (write.sound_backup && write.previous && write.previous != write.sound_backup) {
    add("damaged-", *write.previous);
  }
  return copies;
}

/// Refused if `names` shows that a damaged save was once replaced. The intact copy that was set
/// aside then may hold data that the slot has lost.
inline Result<void> check_none_set_aside(const std::string& slot,
                                         const std::vector<std::string>& names,
                                         const std::string& where) {
  const auto has = [&](const char* kind) {
    return std::ranges::any_of(names,
                               [&](const std::string& name) { return name.starts_with(kind); });
  };
  return has("sound-") && has("damaged-")
             ? fail(ErrorCode::Refused,
                    "{}: it was once damaged, and a move would delete the intact copy that was set "
                    "aside in {}; copy it, and then use wipe",
                    slot, where)
             : Result<void>();
}

}  // namespace save
