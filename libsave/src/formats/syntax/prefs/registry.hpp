// Converts between the values of one registry key and the file that regedit exports for it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "os/registry.hpp"
#include "save/bytes.hpp"
#include "save/result.hpp"

namespace save::prefs {

using RegistryValues = std::vector<os::RegistryValue>;

/// The values of a registry file that holds one key, in the order of their names. With
/// `must_be_whole`, a file with comments is refused.
Result<RegistryValues> values_in_export(const Bytes& bytes, bool must_be_whole = false);
/// `key` is a path below HKEY_CURRENT_USER.
Bytes export_of(const std::string& key, std::span<const os::RegistryValue> values);

}  // namespace save::prefs
