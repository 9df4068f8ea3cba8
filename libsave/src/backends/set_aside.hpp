// The copies that a write over a damaged or missing save sets aside. Only a wipe deletes them.
#pragma once

#include <map>
#include <string>

#include "core/hash.hpp"
#include "save/backend.hpp"

namespace save {

/// Each part of the sound backup as "sound-DIGESTPART", since the next save would replace that
/// backup, and each part of what the slot held as "damaged-DIGESTPART".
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
  if (write.sound_backup && write.previous) {
    add("damaged-", *write.previous);
  }
  return copies;
}

}  // namespace save
