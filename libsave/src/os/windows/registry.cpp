#include "os/registry.hpp"

#include <memory>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "os/process.hpp"
#include "os/windows/calls.hpp"

namespace save::os {
namespace {

using OpenKey = std::unique_ptr<HKEY__, decltype(&RegCloseKey)>;

// The longest name of a value, in UTF-16 units with its terminator.
constexpr DWORD kLongestName = 16'384;

Result<void> checked(LSTATUS status, std::string_view action) {
  return status == ERROR_SUCCESS ? Result<void>()
                                 : fail(ErrorCode::Io, "cannot {}: {}", action,
                                        system_message(static_cast<DWORD>(status)));
}

// Null if there is no such key.
Result<OpenKey> open_key(const std::string& key) {
  HKEY opened = nullptr;
  const LSTATUS status = RegOpenKeyExW(HKEY_CURRENT_USER, wide(key).c_str(), 0, KEY_READ, &opened);
  SAVE_CHECK(status == ERROR_FILE_NOT_FOUND ? Result<void>() : checked(status, "open the key"));
  return OpenKey(opened, RegCloseKey);
}

std::string stored_subkey(const std::string& parent, const std::string& name) {
  const Result<OpenKey> key = open_key(parent);
  const std::wstring wanted = wide(name);
  std::wstring found(kLongestName, L'\0');
  for (DWORD i = 0; key && RegEnumKeyW(key->get(), i, found.data(), kLongestName) == ERROR_SUCCESS;
       ++i) {
    if (CompareStringOrdinal(found.c_str(), -1, wanted.c_str(), -1, TRUE) == CSTR_EQUAL) {
      return narrow(found.c_str());
    }
  }
  return name;
}

}  // namespace

Result<std::string> registry_folder() {
  const std::string folder = environment("LOCALAPPDATA");
  return folder.empty()
             ? fail(ErrorCode::Unavailable,
                    "LOCALAPPDATA is not set, and backups of the registry are kept there")
             : Result(join(join(folder, "savetool"), "registry"));
}

std::string stored_key_name(const std::string& key) {
  std::string stored;
  for (std::string_view rest = key; !rest.empty();) {
    const std::string name = stored_subkey(stored, std::string(take_until(rest, '\\')));
    stored += (stored.empty() ? "" : "\\") + name;
  }
  return stored;
}

Result<std::optional<RegistryKey>> read_registry_key(const std::string& key) {
  SAVE_TRY(opened, open_key(key));
  if (!opened) {
    return std::optional<RegistryKey>();
  }
  DWORD subkeys = 0;
  DWORD largest = 0;
  SAVE_CHECK(checked(RegQueryInfoKeyW(opened.get(), nullptr, nullptr, nullptr, &subkeys, nullptr,
                                      nullptr, nullptr, nullptr, &largest, nullptr, nullptr),
                     "read the key"));
  RegistryKey found{{}, subkeys > 0};
  std::wstring name(kLongestName, L'\0');
  for (std::vector<BYTE> bytes(largest + 1);;) {
    DWORD name_size = kLongestName;
    auto size = static_cast<DWORD>(bytes.size());
    DWORD type = 0;
    const LSTATUS status =
        RegEnumValueW(opened.get(), static_cast<DWORD>(found.values.size()), name.data(),
                      &name_size, nullptr, &type, bytes.data(), &size);
    if (status == ERROR_NO_MORE_ITEMS) {
      return std::optional(std::move(found));
    }
    if (status == ERROR_MORE_DATA && size > bytes.size()) {
      bytes.resize(size);
      continue;
    }
    SAVE_CHECK(checked(status, "read the key"));
    found.values.push_back(
        {narrow({name.data(), name_size}), type, {bytes.data(), bytes.data() + size}});
  }
}

Result<void> change_registry_key(const std::string& key, std::span<const std::string> removed,
                                 std::span<const RegistryValue> written) {
  HKEY raw = nullptr;
  SAVE_CHECK(checked(RegCreateKeyExW(HKEY_CURRENT_USER, wide(key).c_str(), 0, nullptr, 0,
                                     KEY_SET_VALUE | KEY_QUERY_VALUE, nullptr, &raw, nullptr),
                     "write to the key"));
  const OpenKey opened(raw, RegCloseKey);
  for (const std::string& name : removed) {
    SAVE_CHECK(checked(RegDeleteValueW(raw, wide(name).c_str()), "delete the value " + name));
  }
  for (const RegistryValue& value : written) {
    SAVE_CHECK(checked(RegSetValueExW(raw, wide(value.name).c_str(), 0, value.type,
                                      reinterpret_cast<const BYTE*>(value.bytes.c_str()),
                                      static_cast<DWORD>(value.bytes.size())),
                       "write the value " + value.name));
  }
  return checked(RegFlushKey(raw), "sync the key");
}

Result<void> remove_registry_key(const std::string& key) {
  return checked(RegDeleteKeyW(HKEY_CURRENT_USER, wide(key).c_str()), "delete the key");
}

}  // namespace save::os
