// The extras of one key of a prefs file: `.savetool/<file name>~keys/<digest of the key>`.
//
// They are kept outside the prefs file, which the game loads whole. Changing both therefore takes
// three steps. First the new extras are added to this file, under the digest of the new value. Then
// the prefs file is replaced, and finally the old extras are removed. If this is interrupted, the
// key's value determines which extras apply.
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
