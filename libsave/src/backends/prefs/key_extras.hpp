// The extras of one key of a prefs file: `.savetool/<file name>~keys/<digest of the key>`.
//
// They are kept outside the prefs file, which the game loads whole. So a change to both takes three
// steps: this file gets the new extras too, filed under the digest of the new value; the prefs file
// is replaced; this file drops the old extras. At each moment, the key's value says which apply.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "backends/records.hpp"
#include "os/durable.hpp"

namespace save::prefs {

class KeyExtras {
 public:
  /// `file` must not be a link. `key` names the key within it.
  KeyExtras(std::string file, const std::string& key);

  /// The files that hold the extras of all keys of `file`.
  static Result<std::vector<std::string>> files_of(const std::string& file);
  static Result<void> remove_all(const std::string& file);

  /// The extras that apply while the key holds `value`.
  Result<Extras> read(const std::optional<Bytes>& value) const;
  /// `next` applies once the key holds `value`, and `now` until then.
  Result<void> prepare(const Extras& now, const std::optional<Bytes>& value,
                       const Extras& next) const;
  /// Lists what killed writes have left beside the extras of all keys, for finish().
  os::Leftovers leftovers() const;
  Result<void> finish(const Extras& extras, os::Leftovers& leftovers) const;

 private:
  Result<void> write(const std::string& text) const;

  std::string file_;
  std::string path_;
};

}  // namespace save::prefs
