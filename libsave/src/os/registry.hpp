// The current user's keys in the registry of Windows. A key is given by its path below the hive.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "save/result.hpp"

namespace save::os {

struct RegistryValue {
  friend bool operator==(const RegistryValue&, const RegistryValue&) = default;

  std::string name;  ///< Empty for the key's default value.
  std::uint32_t type = 0;
  std::string bytes{};
};

struct RegistryKey {
  friend bool operator==(const RegistryKey&, const RegistryKey&) = default;

  std::vector<RegistryValue> values;  ///< In the registry's own order.
  bool has_subkeys = false;
};

/// The folder in which libsave keeps this user's backups of keys. On other systems it fails with
/// Unavailable, as do the functions below that return a Result.
Result<std::string> registry_folder();

/// The key as the registry spells it, as far as it exists.
std::string stored_key_name(const std::string& key);
/// None if there is no such key.
Result<std::optional<RegistryKey>> read_registry_key(const std::string& key);
/// Makes the key if it is missing, deletes values, sets values, and flushes. A crash may leave some
/// of the changes made, but never a part of one value.
Result<void> change_registry_key(const std::string& key, std::span<const std::string> removed,
                                 std::span<const RegistryValue> written);
/// The key must have no subkeys.
Result<void> remove_registry_key(const std::string& key);

}  // namespace save::os
