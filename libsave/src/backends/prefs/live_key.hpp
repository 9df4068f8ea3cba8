// A key of the live registry, read and written as the file that regedit would export for it.
//
// The registry changes one value at a time. So before a write of several, an intent file records
// the old export and the new one. While that file exists, a read returns the new export, and the
// next write completes the change. If a value is neither old nor new, the game has saved since, and
// both fail with Conflict.
#pragma once

#include <optional>
#include <string>

#include "formats/syntax/prefs/registry.hpp"
#include "os/descriptor.hpp"

namespace save::prefs {

/// Whether any value is named as Unity names them.
bool holds_prefs(const RegistryValues& values);

class LiveKey {
 public:
  struct State {
    RegistryValues values;  ///< In the order of their names.
    bool has_subkeys = false;
    bool interrupted = false;
  };

  /// `key` is a path below HKEY_CURRENT_USER, and need not exist.
  static Result<LiveKey> open(const std::string& key);

  const std::string& key() const { return key_; }
  std::string location() const { return "HKCU\\" + key_; }
  /// A path with no file at it, beside which the key's backups and extras are kept.
  const std::string& stand_in() const { return stand_in_; }

  Result<State> read() const;
  /// None if there are no values.
  std::optional<Bytes> exported(const RegistryValues& values) const;
  /// Locks out other libsave writers.
  Result<os::Descriptor> lock() const;
  /// Fails with Conflict unless the key holds the export `previous`. The caller holds the lock.
  Result<void> write(const std::optional<Bytes>& previous, const RegistryValues& next) const;

 private:
  LiveKey(std::string key, std::string stand_in);

  std::string intent() const { return stand_in_ + ".intent"; }
  Result<State> stored() const;
  Result<RegistryValues> intended(const Bytes& record, const RegistryValues& now) const;
  Result<void> carry_out(const RegistryValues& next) const;

  std::string key_;
  std::string stand_in_;
};

}  // namespace save::prefs
